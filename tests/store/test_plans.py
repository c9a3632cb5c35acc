import json
import os
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from saving import save_plan

from coldopen.core.errors import PlanError
from coldopen.core.plan import Beat, Plan, Source
from coldopen.store.plan_checks import parse_plan
from coldopen.store.plans import load_plan, plan_text

# Every later release must open this file as it stands.
STORED = (Path(__file__).parent / "plan-v1.json").read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    """A saved plan, beside its film."""
    (tmp_path / "work").mkdir()
    film = tmp_path / "work" / "keeper.mp4"
    film.write_text("the film")
    plan = Plan(sources=[Source(path=str(film))], beats=[Beat(kind="title", text="é")])
    return save_plan(plan, tmp_path / "work" / "out").parent


def edit_source(folder, **fields):
    data = json.loads((folder / "plan.json").read_bytes())
    data["sources"][0] |= fields
    (folder / "plan.json").write_text(json.dumps(data))


def film_of(folder):
    return Path(load_plan(folder).sources[0].path)


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[name], value) for name, value in part.items() if name != "path")
    if isinstance(part, list):
        return all(holds(*pair) for pair in zip(whole, part, strict=True))
    return whole == part


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_version_1_plan_opens_and_saves_with_nothing_lost(folder, encoding):
    (folder / "plan.json").write_text(STORED, encoding, newline="\r\n")
    plan = load_plan(folder)
    assert plan.sources[0].path == str(folder.parent / "keeper.mp4")
    assert plan.rate == Fraction(30000, 1001)
    assert holds(json.loads(plan_text(plan, folder)), json.loads(STORED))


def test_the_least_that_a_person_would_type_is_a_plan(folder):
    beat = {"kind": "quote", "text": "Hi", "clips": [{"start": 1, "end": "2.5"}]}
    data = {
        "version": 1,
        "rate": 23.98,
        "sources": [{"path": "..\\keeper.mp4"}],
        "beats": [beat] * 2,
    }
    (folder / "mine.json").write_text(json.dumps(data))
    plan = load_plan(folder / "mine.json")
    assert (plan.rate, plan.beats[1].clips[0].end) == (Fraction(24000, 1001), 2.5)
    assert plan == load_plan(folder / "mine.json")


def test_a_copied_beat_gets_its_own_id():
    plan = parse_plan(STORED.replace("9c07d3e4", "5e1f0a2b").replace("b2a66f10", "beat-2"))
    assert [beat.id for beat in plan.beats] == ["5e1f0a2b", "beat-2+", "beat-2"]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"end": 41.5', '"end": 39', r"beat 2, clip 1 has a mistake: end \(39\) is before start"),
        ('"end": 41.5', '"end": "0:41"', 'beat 2, clip 1, "end" should be a number.*not "0:41"'),
        ('"end": 41.5', '"end": "41,5"', 'beat 2, clip 1, "end" should be a number'),
        ('"end": 41.5', '"end": NaN', 'beat 2, clip 1, "end" should be a finite number'),
        ('"end": 41.5', '"end": 41.5, "end": 45', 'beat 2, clip 1, "end" is given twice'),
        ('"start": 40.0', '"start": true', 'beat 2, clip 1, "start" should be a number, not true'),
        ('"start": 40.0', '"start": -1', 'beat 2, clip 1, "start" should be greater'),
        ('"start": 40.0', '"strat": 40', 'beat 2, clip 1, "start" is missing.*"strat"'),
        ('0, "start": 40.0', '1, "start": 40', 'beat 2, clip 1, "source" is 1, but the last'),
        ('"text": "Never again', '"txet": "Never again', 'beat 2, "txet" is not a field.*"text"'),
        ('"clips": []', '"Clips": []', 'beat 3, "Clips" is not a field'),
        ('"locked"', '"lock"', 'beat 1, "lock" is not a field'),
        ('"kind": "quote"', '"kind": "qoute"', 'beat 2, "kind" should be .*not "qoute"'),
        ('"Skerry": "skeh-ree"', '"S": "a", "S": "b"', '"pronunciations", "S" is given twice'),
        ('"audio_track": 0', '"audio_track": 0.5', 'source 0, "audio_track" should be'),
        ('"version": 1', '"version": 2, "scenes": []', "version is 2, which needs a newer"),
        ('"30000/1001"', '"30/0"', '"rate" should be'),
        ('"30000/1001"', "0", '"rate" should be 1 to 240'),
        ('"length": 30}', '"length": 30,}', r"line \d+, column \d+: JSON allows no comma"),
        ('"version": 1,', '"version": 1, // mine', "line 2, column 17: JSON allows no comments"),
        ('"en",', "“en”,", "line 4, .*straight double quotes"),
        ("D:\\\\Films", "D:\\Films", "line 8, .*backslash"),
        ("\n}", "", "ends too soon"),
    ],
)
def test_a_mistake_is_named_with_its_place(right, wrong, message):
    assert right in STORED
    with pytest.raises(PlanError, match=message):
        parse_plan(STORED.replace(right, wrong))


@pytest.mark.parametrize(
    "text", ["", "[]", "null", "{}", "[" * 10**5, '{"version": %s}' % ("9" * 5000)]
)
def test_other_text_is_no_plan(text):
    with pytest.raises(PlanError):
        parse_plan(text)


@given(st.data(), st.sampled_from([None, True, -1, 1e400, 10**30, "", "x", [], [1], {}, {"a": 1}]))
def test_any_value_anywhere_gives_a_plan_or_one_sentence(data, value):
    part = whole = json.loads(STORED)
    while True:
        key = data.draw(st.sampled_from(list(part if isinstance(part, dict) else range(len(part)))))
        if not (part[key] and isinstance(part[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        part = part[key]
    part[key] = value
    try:
        assert parse_plan(json.dumps(whole)).beats
    except PlanError as error:
        assert str(error).startswith("In the plan, ") and "\n" not in str(error)


def test_a_plan_follows_its_film_when_both_move(folder, tmp_path):
    folder.parent.rename(tmp_path / "moved")
    assert film_of(tmp_path / "moved" / "out") == tmp_path / "moved" / "keeper.mp4"
    folder.parent.mkdir()
    (folder.parent / "keeper.mp4").write_text("another film, in the old place")
    assert film_of(tmp_path / "moved" / "out") == tmp_path / "moved" / "keeper.mp4"


def test_a_plan_that_moves_alone_still_finds_its_film(folder, tmp_path):
    assert film_of(shutil.move(folder, tmp_path / "far")) == folder.parent / "keeper.mp4"


def test_a_changed_film_is_refused_until_the_user_accepts_it(folder):
    (folder.parent / "keeper.mp4").write_text("a new cut")
    with pytest.raises(PlanError, match=r'source 0, "path" .* has changed .* "hash"'):
        load_plan(folder)
    edit_source(folder, hash=None)
    assert film_of(folder).read_text() == "a new cut"


def test_a_path_that_the_user_changed_is_followed(folder):
    (folder / "master.mov").write_text("the graded master")
    edit_source(folder, path="master.mov")
    assert film_of(folder) == folder / "master.mov"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("http://127.0.0.1:9/a.mp4", "is an address"),
        (".", "no file"),
        (os.devnull, "no file"),
        ("a\0", "no file"),
    ],
)
def test_a_source_is_an_ordinary_local_file(folder, path, message):
    edit_source(folder, path=path)
    with pytest.raises(PlanError, match=message):
        load_plan(folder)


def test_a_film_whose_name_is_not_unicode_keeps_its_plan(tmp_path):
    film = tmp_path / os.fsdecode(b"caf\xe9.mp4")
    film.write_text("the film")
    save_plan(Plan(sources=[Source(path=str(film))], beats=[Beat(kind="title")]), tmp_path)
    assert film_of(tmp_path) == film
