"""Turning a file's bytes into text, in whichever encoding it was saved."""

# The encodings that chardet may choose, also when a file declares one. The list is short because
# each further candidate makes it misread more short Western texts.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "iso8859-2", "cp1254"),  # Western, Central European and Turkish
    *("cp1251", "koi8-r", "iso8859-5"),  # Cyrillic
    *("cp1253", "iso8859-7", "cp1255"),  # Greek and Hebrew
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),  # Japanese, Chinese and Korean
)


def decode(data: bytes) -> str | None:
    """Return the text, with `\\n` line ends and no byte order mark, or None for binary data."""
    import chardet  # slow to import, and a recall decodes nothing

    # chardet would take the escapes of coloured terminal output for binary data.
    sample = data.replace(b"\x1b", b" ")
    found = chardet.detect(sample, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
    if not (encoding := found["encoding"]):
        return None
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")
