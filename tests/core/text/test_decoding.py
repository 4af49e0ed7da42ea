import codecs

import pytest

from glia_workers.core.text.decoding import decode
from tests.support import write

CLEAN = '# Café für Müller\ndef grüße(name):\n    """Señor"""\n    return name\n'
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16-no-bom": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "latin-1": CLEAN.encode("latin-1"),
    "mixed": CLEAN[:10].encode("latin-1") + CLEAN[10:].encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_gives_the_same_hits_however_it_was_saved(root, memory, how):
    write(root, {"a.py": CLEAN})
    memory.scan()
    clean = memory.recall("muller grüße").hits
    write(root, {"a.py": SAVED[how]})
    memory.scan()
    assert clean[0].symbol == "grüße"
    assert memory.recall("muller grüße").hits == clean


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Пользователь не найден. Проверьте имя и пароль и повторите попытку.\n", "cp1251"),
        ("ユーザーが見つかりません。名前とパスワードを確認してください。\n", "cp932"),
        ("# coding: iso-8859-2\nname = 'Łódź'\n", "iso-8859-2"),
    ],
)
def test_older_encodings_of_other_scripts_are_read(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x7fELF\x02\x01\x01\0\0\0\0\0", bytes(range(1, 256)) * 4])
def test_binary_data_is_not_text(data):
    assert decode(data) is None
