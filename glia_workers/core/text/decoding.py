"""Bytes to text, however an editor saved them."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 8192
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_DECLARED = re.compile(rb"(?:coding|charset)\s*[:=]\s*[\"']?([-\w.]+)")
_LEGACY = ["cp1251", "koi8_r", "cp932", "euc_jp", "gb18030", "big5", "cp949", "cp1253", "cp1255"]


def decode(data: bytes) -> str | None:
    """The text, with `\\n` line ends and no byte order mark, or None if the data is binary."""
    if wide := _wide_encoding(data):
        text = data.decode(wide, "replace")
    elif b"\0" in data[:_SAMPLE]:
        return None
    else:
        text = _decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    sample = text[:_SAMPLE]
    if len(_CONTROLS.findall(sample)) > 2 + len(sample) // 50:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as zeros on one side only: spaces and line ends are ASCII.
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > max(len(sample) // 20, 20 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if declared := _DECLARED.search(data[:1024]):
        try:
            return data.decode(declared[1].decode()).encode().decode()
        except (LookupError, ValueError):
            pass
    high = sum(map(len, re.findall(rb"[\x80-\xff]+", data)))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", data)))
    stray = data.decode(errors="replace").count("\ufffd")
    # Western text has single accented letters among ASCII. Whole words of them are another script.
    if in_runs > high / 2 and stray > high / 4:
        from charset_normalizer import from_bytes

        if guess := from_bytes(data, cp_isolation=_LEGACY).best():
            return str(guess)
    return data.decode(errors="glia-western")


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """Read what is not UTF-8 as Windows-1252, which includes the printable part of Latin-1."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("glia-western", _as_western)
