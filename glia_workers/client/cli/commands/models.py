"""Commands that use the optional models."""

from typing import Any

import click

from glia_workers.client.cli import options, output, reports


@click.command()
@click.argument("question", nargs=-1, required=True)
@options.kind
@options.filters
@options.from_backup
@options.as_json
def ask(question: tuple[str, ...], backup: str | None, as_json: bool, **filters: Any) -> None:
    """Answer a question from the memory, citing ids.

    With no LLM configured, it quotes the sentences that answer it best.

    \b
    Example:
      glia ask "in what unit do tokens expire?"
    """
    found = options.opened(backup, filters["scope"]).ask(" ".join(question), **filters)
    output.notes(found.notes)
    output.result(found, found.answer, as_json)
    if found.ids and not (as_json or found.model or found.notes):
        output.note("These are quotations, as no LLM is configured.")


@click.command()
@click.argument("action", type=click.Choice(["on", "off", "status"]), default="status")
@click.option(
    "--model", metavar="NAME_OR_FOLDER", help="An ONNX embedder (Xenova/all-MiniLM-L6-v2)."
)
@click.option("--weights", metavar="FILE", help="Which of its files; by default the quantised one.")
@click.option(
    "--pooling", type=click.Choice(["mean", "cls", "last"]), help="If its files do not say."
)
@click.option(
    "--query-prefix", metavar="TEXT", help="Put before each query, if its files do not say."
)
@click.option("--passage-prefix", metavar="TEXT", help="The same, before each fact and chunk.")
@options.as_json
def embeddings(action: str, as_json: bool, **how: Any) -> None:
    """Turn recall by meaning on or off.

    `on` downloads the model, once. After that nothing uses the network.

    \b
    Example:
      glia embeddings on && glia think
    """
    now = options.memory(writing=action != "status").embeddings(action, **how)
    output.result(now, f"Embeddings: {reports.describe_embeddings(now)}", as_json)
    if action == "on" and now.embedded < now.total:
        output.note("Workers embed in the background; `glia think` does it now.")
