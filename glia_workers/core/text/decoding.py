"""Turning a file's bytes into text, in whichever encoding it was saved."""

import re

# The encodings that chardet may choose, also when a file declares one. The list is short because
# each further candidate makes it misread more short Western texts.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "iso8859-2", "cp1254"),  # Western, Central European and Turkish
    *("cp1251", "koi8-r", "iso8859-5"),  # Cyrillic
    *("cp1253", "iso8859-7", "cp1255"),  # Greek and Hebrew
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),  # Japanese, Chinese and Korean
)
# ASCII lines say nothing of the encoding, and would drown out a few Russian or Japanese comments.
# Those at the start are kept, for a declaration and as context for a lone accented letter.
_START_BYTES = 200
_ASCII_LINES = re.compile(rb"(?<=\n)(?:[^\0\n\x80-\xff]*+\n)++")


def decode(data: bytes) -> str | None:
    """Return the text, with `\\n` line ends and no byte order mark, or None for binary data."""
    import chardet  # slow to import, and a recall decodes nothing

    sample = data[:_START_BYTES] + _ASCII_LINES.sub(b"", data[_START_BYTES:])
    sample = re.sub(rb"[\a\x08\x1a\x1b]", b" ", sample)  # or terminal output would count as binary
    found = chardet.detect(sample, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
    # A small binary file can pass for UTF-16, but no text has a NUL in it.
    if not found["encoding"] or "\0" in (text := data.decode(found["encoding"], "replace"))[:8192]:
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")
