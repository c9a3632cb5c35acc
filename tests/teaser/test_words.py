from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coldopen.core.errors import InputError
from coldopen.core.plan import Beat
from coldopen.core.spans import Span, clock
from coldopen.story.file_title import from_name
from coldopen.story.manuscript import manuscript, read_manuscript
from coldopen.teaser.brief import Brief
from coldopen.teaser.pacing import paced


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("the_last_keeper.mp4", "The Last Keeper"),
        ("life-of-bees-final-v2.mov", "Life of Bees"),
        ("The.Final.Voyage.1080p.x264.mkv", "The Final Voyage"),
        ("Apollo 13 [dQw4w9WgXcQ].webm", "Apollo 13"),
        ("Skerry (1).mp4", "Skerry"),
        ("Über den Wolken.de.srt", "Über den Wolken"),
        ("IMG_4412.MOV", ""),
        ("VID_20240301_101500.mp4", ""),
        ("Screen Recording 2024-03-01 at 10.15.00.mov", ""),
        ("untitled project.mp4", ""),
        ("a3f9c27be1.mp4", ""),
        ("film.mp4", ""),
    ],
)
def test_a_file_name_is_a_title_only_if_it_reads_as_one(name, title):
    assert from_name(Path(name)) == title


LINES = ["Dr. Holt keeps the café’s lamp burning through the longest night of the year.", "Why?"]


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(LINES).encode(),
        " ".join(LINES).encode("utf-8-sig"),
        "\r\n\r\n".join(LINES).encode("utf-16"),
        "\r".join(LINES).encode("cp1252"),
        f"1. {LINES[0]}\n2. {LINES[1]}\n".encode(),
        f"- {LINES[0]}\n- {LINES[1]}\n".encode(),
        " ".join(LINES).replace("longest ", "longest\n").encode(),
    ],
)
def test_a_script_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "script.txt").write_bytes(saved)
    assert [beat.text for beat in read_manuscript(path)] == LINES


@pytest.mark.parametrize("text", ["", " \n", "{\\rtf1 Hello}", "word " * 2000])
def test_an_unusable_script_is_refused(tmp_path, text):
    (path := tmp_path / "script.txt").write_text(text)
    with pytest.raises(InputError, match=r"script\.txt"):
        read_manuscript(path)


def test_a_printed_script_comes_back_as_the_same_teaser(project, tmp_path):
    written = project.script(length=30)
    (path := tmp_path / "script.txt").write_text(manuscript(written))
    beats = project.teaser(script=path).plan.beats
    assert [(b.kind, b.text) for b in beats] == [(b.kind, b.text) for b in written]


def test_a_script_in_another_language_is_not_read_in_an_english_voice(project, tmp_path):
    (path := tmp_path / "guion.txt").write_text("El faro guía a los barcos en la noche más oscura.")
    with pytest.raises(InputError, match="speaks English"):
        project.teaser(script=path)


@given(st.integers(0, 40_000), st.integers(1, 5000), st.sampled_from(["-", " - ", "–", " to "]))
def test_ranges_read_as_clock_times_or_seconds(start, length, dash):
    for form in (clock, str):
        brief = Brief.of(exclude=f"{form(start)}{dash}{form(start + length)}")
        assert brief.excluded(1) == [[Span(start, start + length)]]


def test_ranges_may_be_open_and_name_a_film():
    first, second = Brief.of(exclude=["-0:10, 2@1:00-end"]).excluded(2)
    assert (first, second) == ([Span(0, 10)], [Span(0, 10), Span(60, float("inf"))])


@pytest.mark.parametrize(
    "brief",
    [
        {"length": 5},
        {"length": float("nan")},
        {"style": "loud"},
        {"aspect": "2:1"},
        {"exclude": "2:00-1:00"},
        {"exclude": "the end"},
        {"exclude": "0-end"},
        {"exclude": "3@1-2"},
        {"method": "learned"},
        {"music": "missing.mp3"},
        {"lenght": 30},
    ],
)
def test_a_bad_brief_is_refused_before_any_model_works(project, brief):
    with pytest.raises(InputError):
        project.teaser(**brief)
    assert not project.models.embedder.seen


@given(st.lists(st.tuples(st.booleans(), st.floats(1.5, 9)), min_size=1), st.floats(15, 180))
def test_pacing_reaches_the_length_and_keeps_every_beat(parts, length):
    beats = [Beat(kind="quote" if quote else "narration", text="Words.") for quote, _ in parts]
    least = [seconds for _, seconds in parts]
    timed = paced(beats, least, length, [not quote for quote, _ in parts])

    assert [beat for beat, _ in timed if beat.text] == beats
    assert all(seconds >= 1.5 for _, seconds in timed)
    wanted = max(length, sum(least))
    assert wanted - 1.5 <= sum(seconds for _, seconds in timed) <= wanted + 1e-6
