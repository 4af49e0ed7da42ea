from concurrent.futures import ThreadPoolExecutor

from glia_workers.core.hdm import memo
from glia_workers.core.recall.annotate.ties import pieces
from glia_workers.tasks.daemons import worker
from glia_workers.tasks.process.service import serving
from tests.support import modules, sources, until, write


def test_a_worker_with_nothing_to_do_empties_its_caches(root, memory, pipeline):
    write(root, modules(2))
    memory.scan()
    memory.learn("The gateway listens on port 8080.")
    piece = pieces.Piece("gateway.py", 0, "", "PORT = 8080")
    reading = piece.reading
    assert any(memo._caches)
    assert piece.reading is reading
    with ThreadPoolExecutor() as pool, serving(pipeline.project, "worker") as service:
        working = pool.submit(worker._work, pipeline, service, False)
        try:
            until(lambda: not any(memo._caches) and piece.reading is not reading)
        finally:
            service.stop()
    working.result()
    assert sources(memory, "task order")
