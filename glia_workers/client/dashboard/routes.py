"""What every group of routes shares."""

from typing import Annotated

from pydantic import Field

from glia_workers.client.dashboard.browser import Browser

Json = dict[str, object]
Offset = Annotated[int, Field(ge=0, le=10**9)]

PREVIEW = 600  # characters of a text in a list


class Questions:
    """A group of the questions that the page can ask. `Views` joins them all."""

    def __init__(self, memory: Browser, background: Browser) -> None:
        """Use `background` for whatever is slow, so that searches never wait."""
        self._memory = memory
        self._background = background
