"""How each agent is pointed at the scripted model, and what its tools are called."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.clients.model import Step

_KEY = "not-a-key"
_FULL = 990_000  # tokens; more than any of these agents lets a conversation grow


@dataclass(frozen=True)
class Agent:
    """One agent, ready to run in a temporary home."""

    arguments: list[str]  # before the prompt
    read: Callable[[Path], Step]
    edit: Callable[[Path, str, str], Step]
    recall: Callable[[str], Step]
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # its settings, under the home folder
    full: int = 0  # a length of conversation at which it compacts and tells its hooks, if any
    offers_tools_for_a_summary: bool = False
    delegate: Step | None = None  # starts a sub-agent and waits for it


def claude_code(url: str) -> Agent:
    task = {"description": "Look", "prompt": "Look.", "subagent_type": "general-purpose"}
    return Agent(
        ["--permission-mode", "acceptEdits", "--allowedTools=Read,Edit,Agent,mcp__glia", "-p"],
        lambda path: Step("Read", {"file_path": str(path)}),
        lambda path, old, new: Step(
            "Edit", {"file_path": str(path), "old_string": old, "new_string": new}
        ),
        lambda query: Step("mcp__glia__glia_recall", {"query": query}),
        {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        },
        full=_FULL,
        offers_tools_for_a_summary=True,
        delegate=Step("Agent", {**task, "run_in_background": False}),
    )


def codex(url: str) -> Agent:
    settings = f"""\
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
"""
    patch = "*** Begin Patch\n*** Update File: {}\n@@\n-{}\n+{}\n*** End Patch\n"
    return Agent(
        # A user trusts the hooks in `/hooks`, which needs a terminal.
        ["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"],
        lambda path: Step("exec_command", {"cmd": f"sed -n 1,80p {path.name}"}),
        lambda path, old, new: Step("apply_patch", patch.format(path.name, old, new)),
        lambda query: Step("glia_recall", {"query": query}, "mcp__glia"),
        files={".codex/config.toml": settings},
        full=_FULL,
    )


def gemini(url: str) -> Agent:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    return Agent(
        ["--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-p"],
        lambda path: Step("read_file", {"file_path": path.name}),
        lambda path, old, new: Step(
            "replace",
            {"file_path": path.name, "instruction": "Edit.", "old_string": old, "new_string": new},
        ),
        lambda query: Step("mcp_glia_glia_recall", {"query": query}),
        {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        {".gemini/settings.json": json.dumps(settings)},
    )


def opencode(url: str, path_key: str = "filePath") -> Agent:
    provider = {
        "options": {"baseURL": f"{url}/v1", "apiKey": _KEY},
        "models": {"scripted": {"limit": {"context": 200_000, "output": 8000}}},
    }
    settings = {"model": "anthropic/scripted", "provider": {"anthropic": provider}}
    return Agent(
        ["run"],
        lambda path: Step("read", {path_key: str(path)}),
        lambda path, old, new: Step(
            "edit", {path_key: str(path), "oldString": old, "newString": new}
        ),
        lambda query: Step("glia_glia_recall", {"query": query}),
        {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",  # it would try for minutes to fetch its plugins' types
        },
        {".config/opencode/opencode.json": json.dumps(settings)},
        full=_FULL,
    )


def opencode_2(url: str) -> Agent:
    agent = opencode(url, "path")
    return replace(agent, arguments=["run", "--standalone"], offers_tools_for_a_summary=True)


# By the name of each run: the client that `glia setup` is given, and how to drive it.
AGENTS = {
    "claude-code": ("claude-code", claude_code),
    "codex": ("codex", codex),
    "gemini": ("gemini", gemini),
    "opencode": ("opencode", opencode),
    "opencode-2": ("opencode", opencode_2),
}
