import json
import os

import pytest

from coldopen.chapters.files import (
    as_text,
    as_webvtt,
    read_chapters,
    save_chapters,
    youtube_problems,
)
from coldopen.core.chapters import Chapter
from coldopen.core.errors import InputError

FOUND = [
    Chapter(0, 61.5, "The keeper"),
    Chapter(61.5, 3700, "A storm"),
    Chapter(3700, 4000, "After"),
]


def test_the_text_pastes_into_youtube():
    assert as_text(FOUND) == "00:00 The keeper\n01:01 A storm\n1:01:40 After\n"
    assert not youtube_problems(FOUND)
    assert as_text([Chapter(0, 20, "x < y > z")]) == "00:00 x ‹ y › z\n"


def test_each_reason_that_youtube_would_refuse_is_named():
    problems = youtube_problems([Chapter(5, 12, "Brief"), Chapter(12, 60, "Long")])
    assert [("Brief" in p, "at least 3" in p, "00:00" in p) for p in problems] == [
        (True, False, False),
        (False, True, False),
        (False, False, True),
    ]


def test_a_title_stays_text_in_webvtt():
    assert as_webvtt([Chapter(59.9996, 3661.25, "<b>Q&A</b> --> end")]) == (
        "WEBVTT\n\n1\n00:01:00.000 --> 01:01:01.250\n&lt;b&gt;Q&amp;A&lt;/b&gt; --&gt; end\n"
    )


def test_podcast_chapters_follow_the_list(tmp_path):
    save_chapters(FOUND, tmp_path)
    (tmp_path / "chapters.txt").write_text('0:00 Café\n2:00.5 "Q&A" <live>\n', "utf-8")
    save_chapters(read_chapters(tmp_path, 4000), tmp_path)
    assert json.loads((tmp_path / "chapters.podcast.json").read_bytes()) == {
        "version": "1.2.0",
        "chapters": [
            {"startTime": 0, "endTime": 120.5, "title": "Café"},
            {"startTime": 120.5, "endTime": 4000, "title": '"Q&A" <live>'},
        ],
    }


def test_what_is_saved_is_read_back(tmp_path):
    assert read_chapters(tmp_path, 4000) is None
    save_chapters(FOUND, tmp_path)
    assert read_chapters(tmp_path, 4000) == FOUND


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_read_as_people_type_it(tmp_path, encoding):
    typed = (
        "(0:00) Café\r\n\r\n1:02:03\t-5 degrees \r\n- 02:10 – 2 keepers: a tale\r\n75:00: Late\r\n"
    )
    (tmp_path / "chapters.txt").write_bytes(typed.encode(encoding))
    assert [(c.start, c.title) for c in read_chapters(tmp_path, 5000)] == [
        (0, "Café"),
        (130, "2 keepers: a tale"),
        (3723, "-5 degrees"),
        (4500, "Late"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("chapters.txt", "00:00 One\nTwo", "Line 2"),
        ("chapters.txt", "00:00 One\n00:75 Two", "Line 2"),
        ("chapters.txt", "00:00 One\n09:00 Two", "within the film's 01:40"),
        ("chapters.txt", "00:00 One\n0:00 Two", "Two chapters start at 00:00"),
        ("chapters.txt", "00:00", "no title"),
        ("chapters.txt", "\n", "no chapter"),
        ("chapters.json", '[{"start": 0, "title": "A"}, {"title": "B"}]', "Chapter 2: start"),
        ("chapters.json", "[{", "Invalid JSON"),
    ],
)
def test_a_mistake_in_a_list_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_chapters(tmp_path, 100)


def test_an_edit_is_kept_and_the_other_file_follows_it(tmp_path):
    save_chapters(FOUND, tmp_path)
    (tmp_path / "chapters.txt").write_text("0:00 Mine\n2:00 Also mine\n")
    save_chapters(read_chapters(tmp_path, 4000), tmp_path)
    assert (tmp_path / "chapters.txt").read_text() == "0:00 Mine\n2:00 Also mine\n"
    assert [c["start"] for c in json.loads((tmp_path / "chapters.json").read_text())] == [0, 120]
    assert not list(tmp_path.glob("*.new.*"))


def test_new_chapters_go_beside_an_edit(tmp_path):
    (tmp_path / "chapters.txt").write_text("0:00 Mine\n")
    save_chapters(FOUND, tmp_path)
    assert [c.title for c in read_chapters(tmp_path, 4000)] == ["Mine"]
    assert (tmp_path / "chapters.new.txt").read_text() == as_text(FOUND)


def test_the_later_of_two_edits_counts(tmp_path):
    save_chapters(FOUND, tmp_path, by_user=True)
    os.utime(tmp_path / "chapters.json", (1, 1))
    (tmp_path / "chapters.txt").write_text("0:00 Later\n")
    assert [c.title for c in read_chapters(tmp_path, 4000)] == ["Later"]
