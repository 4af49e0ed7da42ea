import codecs
import subprocess
import sys

import pytest

from glia_workers.core.project.team_settings import Team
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
    "utf-16-be-no-bom": CLEAN.encode("utf-16-be"),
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
        ("用户不存在。请检查用户名和密码，然后重试。\n", "gb18030"),
        ("It’s “done” – Zoë paid 5 €.\n", "cp1252"),
        ("# coding: iso-8859-2\nname = 'Łódź'\n", "iso-8859-2"),
    ],
)
def test_older_encodings_are_read(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "é",
        "\x1b[31mfailed\x1b[0m\n",
        "\x1b[32mpassed\x1b[0m 🎉\n",
        "+AGE- looks like UTF-7",
        "~{<:Ky2;S{#,NpJ)l6HK!#~} looks like HZ",
        "# coding: cp1251\nname = 'Zoë'\n",
        '<meta charset="utf-16">plain',
        pytest.param("ASCII goes on. " * 20_000 + "Zoë", id="late accent"),
    ],
)
def test_utf_8_is_not_mistaken_for_anything_else(text):
    assert decode(text.encode()) == text


def test_a_file_that_mixes_encodings_keeps_its_ascii():
    text = decode("# Café\n".encode("latin-1") + "def greet(): return 'Zoë'\n".encode())
    assert "\ndef greet(): return 'Zo" in text


@pytest.mark.parametrize("data", [b"\x7fELF\x02\x01\x01\0\0\0\0\0", bytes(range(1, 256)) * 4])
def test_binary_data_is_not_text(data):
    assert decode(data) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_the_database_url_is_found_in_any_unicode_encoding(home, monkeypatch, encoding):
    monkeypatch.delenv("GLIA_DATABASE_URL", raising=False)
    write(home, {"config.toml": 'database_url = "postgresql://db/team"\n'.encode(encoding)})
    assert Team.configured(home).url == "postgresql://db/team"


def test_recall_does_not_import_the_detector(root, home, memory):
    write(home, {"config.toml": "workers = 2\n"})
    write(root, {"a.py": CLEAN, "glia.toml": 'exclude = ["*.csv"]\n', ".gitignore": "*.log\n"})
    memory.scan()
    script = (
        "import sys; from glia_workers.client.cli import cli\n"
        "cli(['-C', sys.argv[1], 'recall', 'name'], standalone_mode=False)\n"
        "print('loaded:', 'chardet' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, root], errors="replace")
    assert "a.py" in printed
    assert printed.endswith("loaded: False\n")


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("Проверьте имя пользователя и пароль", "cp1251"),
        ("ユーザーの名前とパスワードを確認する", "cp932"),
        ("检查用户的名称和密码是否正确", "gb18030"),
        ("size in µm, by José", "cp1252"),
    ],
)
def test_one_comment_among_much_code_is_enough_to_tell_the_encoding(comment, encoding):
    code = "def total(order):\n    return sum(line.price for line in order.lines)\n\n" * 30
    text = f"{code}# {comment}\n{code}"
    assert decode(text.encode(encoding)) == text


def test_a_small_binary_file_is_not_taken_for_utf_16():
    assert decode(b"".join(n.to_bytes(4, "little") for n in range(1, 200, 3))) is None
