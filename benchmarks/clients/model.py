"""A scripted model behind the APIs of Anthropic, OpenAI (Responses) and Google, on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# All that the model ever says. It passes for a summary with the agents that check one's form.
_WORDS = "<summary>\n## Objective\nDone.\n</summary>"


@dataclass(frozen=True)
class Step:
    """One reply of the model: a call of a tool, or else the end of its turn."""

    tool: str = ""
    arguments: dict | str = field(default_factory=dict)  # a text, for a tool with no schema
    namespace: str = ""
    tokens: int = 100  # how long the conversation is said to be, which can start a compaction


class Model(ThreadingHTTPServer):
    """Gives the next step to each request that offers tools, and keeps those requests."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps: list[Step] = []
        self.requests: list[dict] = []

    def reply(self, request: dict) -> Step:
        if not request.get("tools"):  # for a title or a summary
            return Step()
        self.requests.append(request)
        return self.steps.pop(0) if self.steps else Step()


@contextmanager
def serving() -> Iterator[Model]:
    with Model() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        api = next((api for end, api in _APIS.items() if path.endswith(end)), None)
        if api is None:
            self.send_error(404)
            return
        events = api(self.server.reply(request), f"call_{len(self.server.requests)}")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def _anthropic(step: Step, id: str) -> list[dict]:
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": _WORDS}
    if step.tool:
        block = {"type": "tool_use", "id": id, "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    usage = {"input_tokens": step.tokens, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted"}
    reason = "tool_use" if step.tool else "end_turn"
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(step: Step, id: str) -> list[dict]:
    item: dict = {"name": step.tool, "call_id": id}
    if not step.tool:
        text = {"type": "output_text", "text": _WORDS}
        item = {"type": "message", "role": "assistant", "content": [text]}
    elif isinstance(step.arguments, str):
        item |= {"type": "custom_tool_call", "input": step.arguments}
    else:
        item |= {"type": "function_call", "arguments": json.dumps(step.arguments)}
        item |= {"namespace": step.namespace} if step.namespace else {}
    usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
    return [
        {"type": "response.created", "response": {"id": id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": id, "usage": usage}},
    ]


def _google(step: Step, _id: str) -> list[dict]:
    call = {"functionCall": {"name": step.tool, "args": step.arguments}}
    content = {"role": "model", "parts": [call if step.tool else {"text": _WORDS}]}
    usage = {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 1}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}]


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
