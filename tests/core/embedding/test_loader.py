import json

import pytest

from glia_workers.core.embedding import loader
from tests.support import write


@pytest.mark.parametrize(
    ("config", "pooling"),
    [
        ({"pooling_mode": "cls"}, "cls"),
        ({"pooling_mode": "lasttoken"}, "last"),
        ({"pooling_mode": ["cls"]}, "cls"),
        ({"pooling_mode": "cls", "pooling_mode_mean_tokens": True}, "cls"),
        ({"pooling_mode_mean_tokens": False, "pooling_mode_lasttoken": True}, "last"),
        ({}, "mean"),
    ],
)
def test_the_pooling_is_read_from_either_form_of_its_file(tmp_path, config, pooling):
    files = {"model.onnx": "", "tokenizer.json": "{}", "1_Pooling/config.json": json.dumps(config)}
    write(tmp_path / "model", files)
    assert loader.choose(str(tmp_path / "model")).pooling == pooling
