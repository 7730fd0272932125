import json

import pytest

from conformance import runner

VECTORS = [
    pytest.param(level, vector, id=f"{level}: {vector['name']}")
    for level, vectors in runner.load(runner.HERE).items()
    for vector in vectors
]


@pytest.mark.parametrize(("level", "vector"), VECTORS)
def test_vector(level, vector):
    runner.CHECKS[level](vector, runner.HERE)


def test_a_wrong_vector_fails_its_level(tmp_path, capsys):
    vectors = [{"name": "an array", "expect": "accept", "body": "[]"}]
    (tmp_path / "core.json").write_text(json.dumps({"level": "L1", "vectors": vectors}))
    assert not runner.run(tmp_path)
    assert "FAILED: an array" in capsys.readouterr().out
