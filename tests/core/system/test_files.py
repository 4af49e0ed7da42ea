import threading

from glia_workers.core.system import files
from tests.support import write


def test_a_file_is_replaced_though_a_reader_has_it_open_for_a_moment(root):
    write(root, {"brain": "old", "draft": "new"})
    with (root / "brain").open() as reader:
        closing = threading.Timer(0.05, reader.close)
        closing.start()
        files.publish(root / "draft", root / "brain")
        closing.join()
    assert {path.name: path.read_text() for path in root.iterdir()} == {"brain": "new"}
