"""Asking an Ollama on this machine whether it runs a model itself, or forwards it elsewhere."""

import json
import re
import threading
from contextlib import closing, suppress
from urllib.parse import urlsplit

_SECONDS = 2.0  # the longest wait for the list of models, since `status` asks for it
_LIST_BYTES = 4 * 2**20  # reading the list stops at this size


def forwards(url: str, model: str, key: str) -> bool:
    """Return whether the Ollama with this OpenAI-style URL lists the model with a remote host.

    Return False if it gives no such list in time.
    """
    remote: list[str] = []

    def ask() -> None:
        remote.extend(_remote_models(url, key))

    # In a thread, because a socket's timeout does not bound a reply that trickles in.
    thread = threading.Thread(target=ask, name="glia-ollama", daemon=True)
    thread.start()
    thread.join(_SECONDS)
    return _short_name(model) in remote


def _remote_models(url: str, key: str) -> list[str]:
    """Return the short names of the models that are forwarded, or none if the server cannot say.

    The request follows no redirect and uses no proxy.
    """
    from http.client import HTTPConnection, HTTPException, HTTPSConnection

    with suppress(OSError, HTTPException, ValueError, LookupError, TypeError, AttributeError):
        parts = urlsplit(url)
        path = parts.path.rstrip("/").removesuffix("/v1") + "/api/tags"
        connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        with closing(connect(parts.netloc, timeout=_SECONDS)) as connection:
            connection.request("GET", path, headers={"Authorization": f"Bearer {key or 'none'}"})
            models = json.loads(connection.getresponse().read(_LIST_BYTES))["models"]
        return [_short_name(each["name"]) for each in models if each.get("remote_host")]
    return []


def _short_name(model: str) -> str:
    """Return a model's name in lower case, without the parts that Ollama fills in by default."""
    return re.sub(r"\A(registry\.ollama\.ai/)?library/|:latest\Z", "", model.lower())
