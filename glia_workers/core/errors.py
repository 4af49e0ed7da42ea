"""Every error that the package raises on purpose."""


class GliaError(Exception):
    """The base of all our errors. A message says what failed, where, and what to run."""


class InputError(GliaError):
    """A fact, query, file or setting cannot be accepted as given."""


class AmbiguousIdError(InputError):
    """Several facts have an id that starts with what was given."""


class UnknownFactError(InputError):
    """No fact has the id that was given."""


class UnknownSymbolError(InputError):
    """A file has no definition with the name that was given."""


class ConflictError(GliaError):
    """A fact is no longer at the revision that the writer had read."""


class ProjectError(GliaError):
    """There is no usable project or memory here."""


class UnavailableError(GliaError):
    """A passing fault, such as a full disk. The same operation may work later."""


class BusyError(UnavailableError):
    """Another process has held a write lock for too long."""


class UnreachableError(UnavailableError):
    """The team's server does not answer, or does not accept the connection."""


class RefusedError(UnavailableError):
    """This machine cannot write the team's facts until the user changes a setting or a role."""


class FormatError(UnavailableError):
    """A database was written by a newer release, which can still use it."""


class ReplacedError(FormatError):
    """An upgrade has replaced glia's files, so this process cannot load the rest of its code."""

    @classmethod
    def instead_of(cls, error: BaseException) -> BaseException:
        """Return this error for a failed import of one of our own modules, and else `error`."""
        if isinstance(error, ImportError) and str(error.name).startswith("glia_workers."):
            return cls(f"glia was upgraded while it ran ({error.name}); restart this process")
        return error


class DamagedError(GliaError):
    """Stored data is not what was written. Trying again will not help."""

    def __init__(self, message: str, detail: str | None = None) -> None:
        super().__init__(message)
        self.detail = detail or message  # the fault alone, without a path or a remedy


class StatementError(GliaError):
    """One of our own SQL statements is wrong. The database that it ran on is sound."""


class ModelError(GliaError):
    """An optional model is missing, or did not answer as it must."""

    def __init__(self, message: str, *, wait: float = 0, is_final: bool = False) -> None:
        super().__init__(message)
        self.wait = wait  # seconds, before it is asked again
        self.is_final = is_final  # asking again would get the same
