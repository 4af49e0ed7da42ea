"""Drawing a hit on a terminal. It needs nothing of the memory, so a thin client can do it."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.syntax import Syntax
from rich.text import Text


def draw(
    heading: Sequence[str], source: str, lines: Sequence[str], first: int | None, footer: str
) -> None:
    """Print a hit with rich. `first` is the number of its first line, or None for a fact."""
    # Everything is a Text or a Syntax, never a string, which rich would read as markup.
    console, text = Console(), "\n".join(lines)
    title, about = heading
    style = "bold cyan" if first else "bold green"
    console.print(Text.assemble((title, style), "  ", (about, "dim")))
    body: Syntax | Text = Text(text)
    if first:
        lexer = Syntax.guess_lexer(source)
        body = Syntax(
            text, lexer, theme="ansi_dark", line_numbers=True, start_line=first, dedent=True
        )
    console.print(Padding(body, (0, 0, 0, 2), expand=False))
    console.print(Text(f"    {footer}\n" if footer else "", "dim"))
