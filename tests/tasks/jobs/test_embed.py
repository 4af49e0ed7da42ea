import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from glia_workers import GliaError, Memory
from glia_workers.core.embedding import loader, model
from glia_workers.core.errors import ModelError
from glia_workers.core.store.embeddings import passages
from tests.support import digest, glia, ids, modules, report, sql, until, write
from tests.systems import IS_WINDOWS

OCTOPUS = "Cephalopod camouflage relies on chromatophores."
OTHERS = ["Invoices are sent on the first of the month.", "The build needs Node 20."]


@pytest.fixture(autouse=True)
def real(home):
    try:
        return loader.choose(loader.DEFAULT)
    except ModelError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture
def folder(tmp_path, real):
    """The same weights as a model of the user's own, with other pooling and prefixes."""
    prompts = {"prompts": {"query": "q: ", "passage": "p: "}}
    files = {"1_Pooling/config.json": '{"pooling_mode_cls_token": true}'}
    write(tmp_path / "own", {**files, "config_sentence_transformers.json": json.dumps(prompts)})
    shutil.copy(real.weights, tmp_path / "own/model.onnx")
    shutil.copy(real.tokenizer, tmp_path / "own/tokenizer.json")
    return tmp_path / "own"


@pytest.fixture
def calls(monkeypatch):
    made, embed = [], passages.Passage.embedded
    monkeypatch.setattr(
        passages.Passage,
        "embedded",
        lambda self, embedder: made.append(self) or embed(self, embedder),
    )
    return made


def test_meaning_is_found_only_while_it_is_on_and_nonsense_finds_nothing(root, memory):
    for text in (OCTOPUS, *OTHERS):
        memory.learn(text)
    before = digest(memory)
    assert ids(memory, "octopus disguise") == []
    assert "0 of 3" in glia(root, "embeddings", "on").stdout
    memory.think()
    assert report(root, "status")["embeddings"]["embedded"] == 3
    assert [hit["content"] for hit in report(root, "recall", "octopus disguise")["hits"]] == [
        OCTOPUS
    ]
    assert ids(memory, "xqzv wkjh") == ids(memory, "medieval cathedrals") == []
    assert OCTOPUS in memory.ask("How does an octopus disguise itself?").answer
    memory.learn("Automobiles must be inspected annually.", id="new")
    assert ids(memory, "yearly car check") == ["new"]
    memory.forget("new")
    memory.embeddings("off")
    assert (ids(memory, "octopus disguise"), digest(memory)) == ([], before)


def test_facts_come_first_and_half_embedded_code_keeps_its_keyword_order(root, memory, pipeline):
    write(root, modules(25))
    memory.scan()
    memory.learn(OCTOPUS, id="fact")
    before = ids(memory, "task 3 order", kind="code")
    memory.embeddings("on")
    pipeline.queue.step(["embed"])
    assert memory.embeddings().embedded == 1
    pipeline.queue.step(["embed"])
    assert 1 < memory.embeddings().embedded < 280
    found = memory.recall("task 3 order", kind="code")
    assert ([hit.id for hit in found.hits], "not embedded yet" in found.notes[0]) == (before, True)
    assert ids(memory, "octopus disguise") == ["fact"]


def test_a_worker_embeds_by_itself_and_nothing_is_embedded_twice(
    root, memory, project, start, calls
):
    write(root, modules(2))
    memory.scan()
    memory.embeddings("on")
    worker = start("worker")
    memory.learn(OCTOPUS)
    until(lambda: memory.embeddings().embedded == 25)
    worker.terminate()
    worker.wait()
    if IS_WINDOWS:  # which deletes no file that is open
        memory.close()
    project.index.unlink()
    memory.scan()
    memory.restore(memory.backup().path)
    memory.think()
    assert (memory.embeddings().embedded, calls) == (25, [])


def test_code_is_found_by_meaning_and_gains_from_the_rest_of_its_file(root, memory):
    same = "def refund_payment(invoice):\n    invoice.reimburse()\n"
    others = {
        "a.py": ("rotate_image", "blur_pixels", "crop_photo"),
        "b.py": ("repay_customer", "credit_wallet", "reverse_charge"),
    }
    for path, names in others.items():
        write(root, {path: same + "".join(f"def {name}():\n    pass\n" for name in names)})
    memory.scan()
    memory.embeddings("on")
    hits = memory.recall("money back refund", explain=True).hits
    among_pictures, among_payments = (
        next(hit.explain for hit in hits if hit.id == f"{path}#refund_payment") for path in others
    )
    assert among_payments["file meaning"] > among_pictures["file meaning"] > 0
    assert memory.recall("smudge a picture").hits[0].source == "a.py"
    issue = "A refund fails\n" + "We asked for our money back, and nothing came. " * 3
    assert "meaning" not in memory.recall(issue, explain=True).hits[0].explain


def test_translations_are_not_embedded_or_waited_for_and_keywords_find_them(root, memory, calls):
    po = 'msgid "Walrus {0}"\nmsgstr "Walross {0}"\n'
    write(root, {f"locale/de/{number}.po": po.format(number) for number in range(20)})
    memory.scan()
    memory.embeddings("on")
    memory.think()
    found = memory.recall("walross")
    assert (len(found.hits), found.notes, memory.embeddings().total, calls) == (10, [], 0, [])


def test_a_store_of_the_first_release_goes_on_embedding_code_as_written(
    root, memory, project, calls
):
    write(root, {"a.py": "def first_one(): pass\n"})
    memory.scan()
    memory.embeddings("on")
    sql(project.vectors, "UPDATE model SET record = json_remove(record, '$.code_in_words')")
    memory.think()
    memory.embeddings("off")
    assert memory.embeddings("on").embedded == 1
    assert memory.embeddings("on", model=loader.DEFAULT).embedded == 0
    memory.think()
    texts = [passage.text for passage in calls]
    assert texts == ["a.py first_one\ndef first_one(): pass", "a: first one."]


def test_vectors_of_two_models_never_meet(memory, project, pipeline, folder, real):
    memory.import_facts({"content": f"Walrus {number}."} for number in range(20))
    memory.embeddings("on")
    memory.think()
    assert memory.recall("walrus").notes == []
    assert memory.embeddings("on", model=str(folder)).embedded == 0
    now = pipeline.stores.vectors.setup().model
    assert (now.pooling, now.query_prefix, now.passage_prefix) == ("cls", "q: ", "p: ")
    pipeline.stores.vectors.add(real, "epoch", {1: b"late"}, {b"late": bytes(384)})
    assert sql(project.vectors, "SELECT count(*) FROM vectors") == [(0,)]
    assert "20 of 20 facts are not embedded" in memory.recall("walrus").notes[0]


@pytest.mark.parametrize(
    ("harm", "warning"),
    [(Path.unlink, "is missing"), (lambda path: path.write_bytes(b"other"), "have changed")],
)
def test_a_missing_model_gives_a_warning_and_keyword_recall(root, memory, folder, harm, warning):
    memory.learn(OCTOPUS, id="fact")
    memory.embeddings("on", model=str(folder))
    harm(folder / "model.onnx")
    model.loaded.cache_clear()
    found = memory.recall("camouflage")
    assert ([hit.id for hit in found.hits], warning in found.notes[0]) == (["fact"], True)
    assert warning in memory.status().embeddings.problem
    assert warning in memory.think().problems[0]


def test_a_damaged_file_of_vectors_costs_only_the_vectors(root, project):
    with Memory.open(root) as memory:
        memory.learn(OCTOPUS, id="fact")
        memory.embeddings("on")
    project.vectors.write_bytes(b"rubbish" * 1000)
    with Memory.open(root) as memory:
        assert ids(memory, "camouflage") == ["fact"]
        assert memory.embeddings("on").problem is None


def test_a_purge_erases_the_vector(memory, project):
    memory.learn(OCTOPUS, id="fact")
    memory.embeddings("on")
    memory.think()
    ((vector,),) = sql(project.vectors, "SELECT data FROM vectors")
    memory.forget("fact", purge=True)
    memory.close()
    assert not any(vector in path.read_bytes() for path in project.state.glob("vectors.db*"))


def test_a_missing_extra_or_a_wrong_folder_says_what_to_do(memory, tmp_path, monkeypatch):
    with pytest.raises(GliaError, match="needs a tokenizer"):
        memory.embeddings("on", model=str(tmp_path))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(GliaError, match=r"pip install 'glia-workers\[embeddings"):
        memory.embeddings("on")
    assert not memory.embeddings().on
