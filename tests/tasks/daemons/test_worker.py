from concurrent.futures import ThreadPoolExecutor

from glia_workers.core.hdm import memo
from glia_workers.tasks.daemons import worker
from glia_workers.tasks.process.service import serving
from tests.support import modules, sources, until, write


def test_a_worker_with_nothing_to_do_empties_its_caches(root, memory, pipeline):
    write(root, modules(2))
    memory.scan()
    memory.learn("The gateway listens on port 8080.")
    assert any(memo._caches)
    with ThreadPoolExecutor() as pool, serving(pipeline.project, "worker") as service:
        working = pool.submit(worker._work, pipeline, service, False)
        try:
            until(lambda: not any(memo._caches))
        finally:
            service.stop()
    working.result()
    assert sources(memory, "task order")
