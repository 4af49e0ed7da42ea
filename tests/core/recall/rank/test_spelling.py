import gc
import random
import tracemalloc

import pytest

from glia_workers.core.recall.query.dictionary import is_english


@pytest.fixture
def harbour(memory):
    memory.learn("We pinged the county in spring, marking its money.")
    memory.learn("Crews adopted the colour of load_crates.")
    return memory


@pytest.mark.parametrize("word", ["pinned", "kinned", "country", "string", "parking", "monkey"])
def test_an_ordinary_word_is_not_replaced_by_another(harbour, word):
    found = harbour.recall(word)
    assert (found.hits, found.notes) == ([], [])


@pytest.mark.parametrize(
    ("typed", "written"),
    [("adoptoin", "adopted"), ("loadcrtaes", "load_crates"), ("sprnig", "spring")],
)
def test_a_correction_is_a_word_that_somebody_wrote(harbour, typed, written):
    assert harbour.recall(typed).notes == [f"nothing has {typed!r}, so {written!r} was tried"]


def test_american_and_british_spellings_find_each_other(memory):
    memory.learn("The harbour is organized.")
    assert [len(memory.recall(word).hits) for word in ("harbor", "organised")] == [1, 1]


def test_the_dictionary_is_searched_to_both_of_its_ends():
    assert all(map(is_english, ["a", "Ferry", "zygote"]))
    assert not any(map(is_english, ["", "ferr", "zzzz", "яя"]))


@pytest.mark.parametrize("unfinished", [False, True])
@pytest.mark.parametrize("letters", ["abcdefgh", "жзиклм", "数据库连接超时"])
def test_a_long_word_takes_little_memory_and_leaves_none(harbour, letters, unfinished):
    def recall(length):
        harbour.recall("".join(random.choices(letters, k=length)), unfinished=unfinished)

    recall(2000)
    tracemalloc.start()
    try:
        recall(30_000)
        gc.collect()
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 18_000_000
    assert kept < 30_000
