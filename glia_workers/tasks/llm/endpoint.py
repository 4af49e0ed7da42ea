"""The one place where text is sent to a language model. All are reached by OpenAI's protocol."""

import ipaddress
import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from glia_workers.core.errors import InputError, ModelError
from glia_workers.core.project import settings
from glia_workers.core.project.paths import Project
from glia_workers.core.system.extras import needing_extra
from glia_workers.tasks.llm import ollama

# Each mode's address, and its model if it has a usual one.
_MODES = {
    "ollama": ("http://127.0.0.1:11434/v1", None),
    "llamacpp": ("http://127.0.0.1:8080/v1", "default"),
    "gemini": ("https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.5-flash-lite"),
    "openai": ("https://api.openai.com/v1", None),
}
_SMALL_MODEL_TOKENS = 2048  # caps a reply, since a small model can repeat itself for ever
_REPLY_BYTES = 4 * 2**20  # reading a reply stops past this size
_PAUSE = 1.0  # the shortest wait before a retry, in seconds


@dataclass(frozen=True)
class Endpoint:
    """A language model, with its server's address, its key and its time limit."""

    mode: str
    url: str
    model: str
    seconds: float
    key: str = field(repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def name(self) -> str:
        """The model's name, as messages give it."""
        return f"{self.mode}'s model" if self.model == "default" else self.model

    @property
    def sends(self) -> list[str]:
        """A description of each kind of text that this endpoint sends off the machine."""
        where = f"{self.mode}'s cloud" if self.is_loopback else self.host
        sent = (
            "the text of `learn --distill`",
            "the question of `ask`, with what it recalls",
            "the facts and diffs of `review --propose`",
        )
        return [] if self.is_on_device else [f"{what}, to {where}" for what in sent]

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return self.host == "localhost"

    @cached_property
    def is_on_device(self) -> bool:
        """Whether the model runs on this machine.

        Ollama forwards its "cloud" models. They can be given any name, so it is asked about others.
        """
        if not self.is_loopback or self.model.lower().endswith("cloud"):
            return False
        return self.mode != "ollama" or not ollama.forwards(self.url, self.model, self.key)


def configured_endpoint(project: Project) -> Endpoint | None:
    """Return the model that the settings choose, or raise InputError if they are wrong.

    Return None unless the user has chosen a mode, whatever keys there are.
    """
    chosen = settings.load_trusted(project)
    if chosen.llm == "none":
        return None
    url, usual = _MODES[chosen.llm]
    key = chosen.llm_key or None
    name = chosen.model
    if chosen.llm == "gemini":  # the one mode for which an untracked `.env` counts
        key = key or settings.gemini_key(project)
        with suppress(InputError):
            name = settings.load(project).model
    elif chosen.llm == "openai" and not chosen.llm_url:  # OpenAI's key goes only to OpenAI
        key = key or os.environ.get("OPENAI_API_KEY")
    if not key and chosen.llm in ("gemini", "openai") and not chosen.llm_url:
        raise InputError(f"the llm {chosen.llm} needs a key: set {chosen.llm.upper()}_API_KEY")
    if not (name := name or usual):
        raise InputError(f"the llm {chosen.llm} needs a model's name: set GLIA_MODEL")
    key = (key or "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError("the llm's key has a space or some other character that no key has")
    return Endpoint(chosen.llm, chosen.llm_url or url, name, chosen.llm_seconds, key)


def complete(endpoint: Endpoint, instructions: str, text: str, schema: dict[str, Any]) -> Any:
    """Send one request, and return the JSON of the reply or raise ModelError.

    Retries are left to the caller, so that they can be seen and bounded.
    """
    with needing_extra("llm"):
        import httpx2
        import openai

    def failure(what: object, *, wait: float = _PAUSE, is_final: bool = False) -> ModelError:
        said = str(what).replace(endpoint.key, "[REDACTED]") if endpoint.key else str(what)
        where = f"{endpoint.name} at {endpoint.host}"
        return ModelError(f"{where} {' '.join(said.split())[:400]}", wait=wait, is_final=is_final)

    try:
        body = _request_without_thinking(endpoint, instructions, text, schema)
    except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
        raise failure(f"did not answer in {endpoint.seconds:g} s; see llm_seconds") from None
    except openai.APIStatusError as error:
        status, said = error.status_code, error.response.text
        may_pass = status in (408, 409, 429) or status >= 500
        is_final = not may_pass or "insufficient_quota" in said
        wait = _retry_after(error.response.headers.get("retry-after", ""), said)
        raise failure(f"answered {status}: {said}", wait=wait, is_final=is_final) from None
    except (openai.OpenAIError, httpx2.HTTPError) as error:
        raise failure(f"cannot be reached: {error.__cause__ or error}") from None
    try:
        return _content(body)
    except ValueError as error:
        raise failure(error) from None


def _request_without_thinking(
    endpoint: Endpoint, instructions: str, text: str, schema: dict[str, Any]
) -> str:
    """Send a chat request that tells Ollama not to think, which would use up the reply's tokens.

    If the server or the model refuses that, send the request without it.
    """
    import openai

    if endpoint.mode == "ollama":
        try:
            return _request(endpoint, instructions, text, schema, reasoning_effort="none")
        except openai.APIStatusError as error:
            names_it = re.search(r"\b(think|reasoning)", error.response.text, re.IGNORECASE)
            if error.status_code not in (400, 422) and not names_it:
                raise
    return _request(endpoint, instructions, text, schema)


def _request(
    endpoint: Endpoint, instructions: str, text: str, schema: dict[str, Any], **options: str
) -> str:
    """Send a chat request, and return the reply's body, within limits of time and size."""
    import openai

    key, deadline = endpoint.key or "none", time.monotonic() + endpoint.seconds
    # The library would add these from OpenAI's own variables, whoever the server is.
    unsent = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
    # Reasoning models in the cloud refuse both of these.
    for_small_models = {"max_tokens": _SMALL_MODEL_TOKENS, "temperature": 0.2, **options}
    client = openai.OpenAI(
        api_key=key,
        base_url=endpoint.url,
        timeout=endpoint.seconds,
        max_retries=0,
        default_headers={"Authorization": f"Bearer {key}"},
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not endpoint.is_loopback
        ),
    )
    request = client.chat.completions.with_streaming_response.create(
        model=endpoint.model,
        messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
        response_format={
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        },
        extra_headers=None if endpoint.host == "api.openai.com" else unsent,
        extra_body=for_small_models if endpoint.mode in ("ollama", "llamacpp") else None,
    )
    body = bytearray()
    with client, request as response:
        for block in response.iter_bytes():  # some servers send spaces while the model thinks
            body += block
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(body) > _REPLY_BYTES:
                break
    return body.decode(errors="replace")


def _content(body: str) -> Any:
    """Return the JSON that the model wrote in a reply, or raise ValueError with the reason."""
    try:
        choice = json.loads(body)["choices"][0]
        message, ending = choice.get("message") or {}, choice.get("finish_reason") or "stop"
        refusal, content = message.get("refusal"), message.get("content") or ""
        # A server that ignores the schema leaves a model free to think aloud, or to use a fence.
        content = re.sub(r"\A\s*<think>.*?</think>", "", content, flags=re.DOTALL).strip()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("did not answer with a chat completion; check llm_url") from None
    if ending == "length":
        raise ValueError("was cut off before it finished")
    if refusal or str(ending).lower() not in ("stop", "eos", "end_turn"):
        raise ValueError(f"refused: {refusal or ending}")
    try:
        return json.loads(content.removeprefix("```json").strip("`"))
    except (ValueError, RecursionError):
        raise ValueError("did not answer with JSON") from None


def _retry_after(header: str, body: str) -> float:
    """Return how many seconds to wait before a retry.

    The header gives seconds or a date. Gemini puts the delay in the body.
    """
    delay = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', body)
    if seconds := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*", header) or delay:
        return max(float(seconds[1]), _PAUSE)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(header).timestamp() - time.time(), _PAUSE)
    return _PAUSE
