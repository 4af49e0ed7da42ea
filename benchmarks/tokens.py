"""python -m benchmarks.tokens --data FOLDER

What the MCP server's tool list and replies cost in GPT-2's tokens, on pytest's code and queries.
FOLDER is as for `benchmarks.ranking`. Needs the `embeddings` extra.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import anyio
from huggingface_hub import hf_hub_download
from mcp import Client, StdioServerParameters
from tokenizers import Tokenizer

from benchmarks.ranking import scores, sets
from glia_workers import Memory


async def texts(root: Path, questions: list[sets.Question]) -> dict[str, list[str]]:
    command = ["-m", "glia_workers", "-C", str(root), "mcp"]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        replies = [await client.call_tool("glia_recall", {"query": q.text}) for q in questions]
    listed = [tool.model_dump(by_alias=True, exclude_none=True, mode="json") for tool in tools]
    compact = json.JSONEncoder(separators=(",", ":")).encode
    return {
        "The tool list, as compact JSON": [compact(listed)],
        "A default recall, as text": [reply.content[0].text for reply in replies],
        "The same, as structured content": [compact(r.structured_content) for r in replies],
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    asked = sets.code_questions(parser.parse_args().data)
    package = next(key for key, questions in asked.items() if questions[0].group == "pytest")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
        root = sets.unpacked(*package, Path(scratch))
        with Memory.open(root) as memory:
            memory.scan()
        found = anyio.run(texts, root, asked[package])
    file = hf_hub_download("openai-community/gpt2", "tokenizer.json")
    tokenizer = Tokenizer.from_file(file).compile()
    counts = {name: [len(tokenizer.encode(t).ids) for t in some] for name, some in found.items()}
    rows = ([name, f"{median(some):.0f}", str(max(some))] for name, some in counts.items())
    scores.table("The MCP server", ["Tokens", "Median", "Most"], rows)


if __name__ == "__main__":
    main()
