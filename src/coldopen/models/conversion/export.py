"""The steps that conversions share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nncf
import openvino as ov


@contextmanager
def exported(source: Path, task: str, scratch: Path) -> Iterator[ov.Model]:
    """The checkpoint as an OpenVINO model, whose weights stay on disk while the block runs."""
    from optimum.exporters.openvino import main_export
    from optimum.intel import OVConfig

    # A DeBERTa that is traced in 16 bits does not compile.
    loading = {"use_safetensors": True, "torch_dtype": "float32"}
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        main_export(
            str(source),
            folder,
            task=task,
            library_name="transformers",
            stateful=False,
            ov_config=OVConfig(dtype="auto"),
            model_loading_kwargs=loading,
        )
        yield ov.Core().read_model(Path(folder, "openvino_model.xml"))


def save_int8(model: ov.Model, file: Path) -> None:
    """Round the weights. Activations are rounded as the model runs, so no calibration is needed."""
    model = nncf.compress_weights(model, mode=nncf.CompressWeightsMode.INT8_SYM)
    ov.save_model(model, file, compress_to_fp16=False)
