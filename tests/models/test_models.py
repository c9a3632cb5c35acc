import os
import subprocess
import sys

import pytest

from coldopen.core.errors import InputError
from coldopen.models import hardware
from coldopen.models.catalogue import Models
from coldopen.models.hardware import Hardware


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_choosing_models_fetches_nothing_and_imports_no_torch(store):
    code = (
        "import sys; from coldopen.models import catalogue\n"
        "print(len(catalogue.Models().recipes()), 'torch' in sys.modules)"
    )
    assert python(code) == ["16", "False"]
    assert not store.exists()


def test_threads_limit_the_numerical_libraries():
    code = (
        "import numpy, threadpoolctl; from coldopen.models.catalogue import Models\n"
        "print(Models(threads=1).threads); import scipy.linalg\n"
        "print(max(pool['num_threads'] for pool in threadpoolctl.threadpool_info()))"
    )
    assert python(code) == ["1", "1"]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no affinity on this system")
def test_threads_follow_the_cores_allowed():
    code = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "from coldopen.models.catalogue import Models\n"
        "print(Models().threads, Models(threads=8).threads)"
    )
    assert python(code) == ["1", "1"]


def test_a_gpu_is_used_only_when_it_is_asked_for_and_runs_the_same_models(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda: (0, 80e9))
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    assert hardware.choose("auto", 2) == Hardware(2)
    usual, on_gpu = Models().recipes(), Models(device="cuda").recipes()
    assert all(on_gpu[job].source == usual[job].source for job in usual)
    assert not on_gpu["writer"].convert


def test_a_gpu_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(hardware.ModelError, match="no cuda device"):
        hardware.choose("cuda", 2)


def test_a_voice_tells_its_language_without_a_download(store):
    assert Models().speaks("es", "es_ES-davefx-medium")
    assert not Models().speaks("es")
    assert not store.exists()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Models(device="gpu"), "auto, cpu, cuda"),
        (lambda: Models(threads=0), "at least 1"),
        (lambda: Models().voice("john"), "neither a Piper name"),
        (lambda: Models().voice("absent.onnx"), "absent.onnx, which does not exist"),
    ],
)
def test_a_bad_choice_is_refused_at_once(make, message):
    with pytest.raises(InputError, match=message):
        make()
