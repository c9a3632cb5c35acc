import shlex
import sys

import pytest

from coldopen.core.errors import InputError
from coldopen.lab.bench import benchmark as bench
from coldopen.lab.bench import measure
from coldopen.store.cache import Cache

PYTHON = shlex.quote(sys.executable)
ON_FAKES = """
from fakes import fake_models
from coldopen.cli.common import ModelOptions
ModelOptions.models = lambda options: fake_models()
"""
BASELINE = """
import json, os, sys, time
assert os.path.isfile(sys.argv[1]) and os.path.isdir(sys.argv[2])
held = b"x" * 200_000_000
time.sleep(1)
print("Noise first")
print(json.dumps({"listen": 0.75, "total": 1}))
"""


def test_tasks_that_overlap_are_counted_once():
    tasks = [("Hear", 1, 4), ("See", 2, 6), ("Hear", 3, 5), ("Hear", 8, 9)]
    assert measure.stage_times(tasks, 10) == {"Hear": 5, "See": 4, measure.OUTSIDE: 4}


def test_the_benchmark_measures_real_processes(film, tmp_path, monkeypatch, request):
    (tmp_path / "sitecustomize.py").write_text(ON_FAKES)
    (tmp_path / "stock.py").write_text(BASELINE)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{request.config.rootpath / 'tests'}")
    command = f"{PYTHON} -E {shlex.quote(str(tmp_path / 'stock.py'))} {{film}} {{out}}"

    results = bench.benchmark(film, command)

    assert "Transcribing" in results[bench.COLD].stages
    assert results[bench.BASELINE].stages == {"listen": 0.75}
    assert 2e8 < results[bench.BASELINE].peak_bytes < 3e8
    ratio = results[bench.BASELINE].seconds / results[bench.COLD].seconds
    assert bench.ratios(results)["baseline / cold teaser"] == ratio
    assert len(bench.ratios(results)) == 4
    assert f"{ratio:.2f}" in bench.as_text(film, results)
    assert Cache().entries() == []
    assert not list(film.parent.glob("*.coldopen"))


def test_a_baseline_that_fails_is_never_timed(film, tmp_path):
    with pytest.raises(InputError, match="status 1: broken"):
        measure.run_baseline([sys.executable, "-c", "raise SystemExit('broken')"], tmp_path)
    with pytest.raises(InputError, match="cannot be started"):
        measure.run_baseline([str(tmp_path / "absent")], tmp_path)
    with pytest.raises(InputError, match=r"needs \{film\}"):
        bench.benchmark(film, "stock")
