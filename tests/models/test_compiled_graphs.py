import numpy as np
import openvino as ov
import openvino.opset14 as op
import pytest

from coldopen.models.runtime import compiled

WEIGHTS = np.random.default_rng(0).normal(size=(256, 256)).astype(np.float32)


@pytest.fixture
def file(tmp_path):
    x = op.parameter([1, 256], np.float32)
    graph = ov.Model([op.matmul(x, WEIGHTS, False, True)], [x])
    ov.save_model(graph, tmp_path / "model.xml", compress_to_fp16=False)
    return tmp_path / "model.xml"


def loads_as_kept(file):
    """Whether the graph was compiled before. Either way it must compute rightly."""
    model = compiled(file, 1, INFERENCE_PRECISION_HINT="f32")
    np.testing.assert_allclose(model(np.ones((1, 256), "f4"))[0][0], WEIGHTS.sum(1), atol=1e-3)
    return model.get_property("LOADED_FROM_CACHE")


def test_a_graph_is_compiled_once_and_kept_without_its_weights(file):
    assert [loads_as_kept(file), loads_as_kept(file)] == [False, True]
    [kept] = file.parent.glob("compiled/*/*")
    assert kept.stat().st_size < WEIGHTS.nbytes / 10


def test_a_kept_graph_that_was_cut_short_is_made_again(file):
    loads_as_kept(file)
    [kept] = file.parent.glob("compiled/*/*")
    kept.chmod(0o600)
    kept.write_bytes(kept.read_bytes()[: kept.stat().st_size // 2])
    assert [loads_as_kept(file), loads_as_kept(file)] == [False, True]


def test_a_model_loads_where_nothing_can_be_kept(file):
    file.with_name("compiled").touch()
    assert [loads_as_kept(file), loads_as_kept(file)] == [False, False]
