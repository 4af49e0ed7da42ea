import pytest

from benchmarks.ablation import without
from tests.support import ids, sources, write

FORMS = [
    ("Die {} liegen im Keller.", "Lieferung", "Lieferungen"),
    ("Die {} stehen am Kai.", "Haus", "Häuser"),
    ("Hay que {} la grúa.", "limpiar", "limpiamos"),
    ("De {} liggen in de haven.", "levering", "leveringen"),
    ("De {} zijn betaald.", "factuur", "facturen"),
    ("Les {} sont dans la cale.", "journal", "journaux"),
    ("Bisogna {} il motore.", "riavviare", "riavviamo"),
    ("As {} ficam no cais.", "configuração", "configurações"),
    ("Vi skickar {} på fredag.", "beställning", "beställningarna"),
    ("{} lähetetään perjantaisin.", "lasku", "laskujen"),
    ("{} her gün gönderilir.", "fatura", "faturalar"),
    ("Nie ma {} w porcie.", "serwer", "serwerów"),
    ("Οι {} φεύγουν αύριο.", "λογαριασμός", "λογαριασμοί"),
    ("وصل {} أمس", "كتاب", "الكتاب"),
    ("{} मेज़ पर हैं।", "किताब", "किताबें"),
    ("Surat {} setiap hari.", "kirim", "dikirim"),
    ("{} freitags abholen", "Lieferung", "Lieferungen"),
    ("The {} table is the largest.", "Lieferung", "Lieferungen"),
]


def test_each_form_of_a_word_finds_the_other(memory):
    missed = []
    for sentence, *forms in FORMS:
        for asked, written in (forms, reversed(forms)):
            memory.learn(sentence.format(written), id="x")
            if ids(memory, asked) != ["x"]:
                missed.append((asked, written))
    assert missed == []


def test_the_form_that_was_asked_for_is_first_and_the_others_follow(memory):
    memory.learn("Lieferung kommt.", id="one")
    memory.learn("Die Lieferungen sind da.", id="many")
    assert ids(memory, "Lieferung") == ["one", "many"]
    assert ids(memory, "Lieferungen") == ["many", "one"]
    with without(memory, "inflection"):
        assert ids(memory, "Lieferung") == ["one"]


def test_a_form_is_found_in_code_and_from_an_english_question(root, memory):
    write(root, {"a.py": "def sendeLieferungen():\n    return 1\n"})
    memory.scan()
    assert sources(memory, "where is the Lieferung") == ["a.py"]


@pytest.mark.parametrize("query", ["corn", "cart", "plan", "Lieferant"])
def test_words_that_only_start_alike_are_not_forms(memory, query):
    memory.learn("Corner carton planet")
    memory.learn("Die Lieferungen sind da.")
    assert ids(memory, query) == []


def test_a_hidden_fact_gives_no_forms(memory):
    memory.learn("Die Lieferungen sind da.", layer="working", session="s")
    assert [len(ids(memory, "Lieferung", session=session)) for session in ("s", None)] == [1, 0]
