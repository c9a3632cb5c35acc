"""The whole job on the sample documentary, with the default models and no network."""

import json
import re
import subprocess
import sys
from itertools import pairwise

import jiwer
import pytest
from faked import PROMISED, played

from coldopen.media.probe import probe
from coldopen.sample.film import INTERLUDE_SECONDS
from coldopen.sample.story import TITLE, shots

WITHOUT_TORCH = """
import sys
from coldopen.cli.app import main
try:
    main(sys.argv[1:])
finally:
    assert not {"torch", "transformers"} & set(sys.modules), "torch was imported"
"""


def words(texts):
    return " ".join(re.findall(r"\w+", " ".join(texts).lower()))


@pytest.mark.real
def test_the_sample_becomes_a_whole_folder_offline(watched, tmp_path):
    film, folder = tmp_path / "sample.mp4", tmp_path / "sample.mp4.coldopen"
    for arguments in (["models", "fetch"], ["sample", film]):
        subprocess.run([sys.executable, "-m", "coldopen", *arguments], check=True)
    duration = probe(film).duration
    assert 120 < duration < 180

    run = watched([sys.executable, "-c", WITHOUT_TORCH, film, "--length", "30"])
    assert (run.connections, run.left_at_home) == ([], [])
    assert {path.name for path in folder.iterdir()} >= PROMISED
    assert played(folder / "teaser.mp4") == pytest.approx(30, rel=0.1)

    transcript, plan, chapters = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("transcript", "plan", "chapters")
    )
    heard = [sentence["text"] for sentence in transcript["sentences"]]
    said = [sentence for shot in shots() for sentence in shot.sentences]
    assert transcript["language"] == "en"
    assert jiwer.wer(words(said), words(heard)) < 0.1
    assert chapters[0]["start"] == 0

    assert plan["title"] == TITLE
    lines = [beat for beat in plan["beats"] if beat["kind"] == "narration" and beat["text"]]
    assert "Voyager" in json.dumps(plan["premise"])
    assert any(beat["kind"] == "quote" for beat in plan["beats"])
    assert len(lines) >= 2 and all(beat["evidence"] and beat["clips"] for beat in lines)
    starts = [sentence["start"] for sentence in transcript["sentences"]]
    cited = [each["start"] for beat in lines for each in beat["evidence"]]
    assert all(min(abs(start - time) for start in starts) < 0.01 for time in cited)
    clips = sorted((c["start"], c["end"]) for beat in plan["beats"] for c in beat["clips"])
    assert all(first[1] <= second[0] + 0.05 for first, second in pairwise(clips))
    assert clips[-1][1] <= duration - INTERLUDE_SECONDS + 0.05  # the end card is left out
