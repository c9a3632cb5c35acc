import json

import pytest

import coldopen
from coldopen.analysis.speakers.introductions import introductions
from coldopen.analysis.speech.transcript_files import json_text
from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence, Transcript

ONE, TWO = "Speaker 1", "Speaker 2"
LINES = ["Where was the ferry?", "On the sandbank.", "Who found it?", "The keeper did."]


def conversation(lines):
    rows = (
        Sentence(4 * n, 4 * n + 3, text, speaker=(ONE, TWO)[n % 2]) for n, text in enumerate(lines)
    )
    return Transcript("en", tuple(rows))


@pytest.fixture
def opened(tmp_path, models):
    def opened(lines=LINES):
        (tmp_path / "talk.json").write_text(json_text(conversation(lines)))
        return coldopen.open(tmp_path / "talk.json", folder=tmp_path / "out", models=models)

    return opened


def speakers(project):
    return [sentence.speaker for sentence in project.transcript.sentences]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        (0, TWO, "Ada Okafor", [ONE, "Ada Okafor", ONE, "Ada Okafor"]),
        (0, TWO, ONE, [ONE, ONE, ONE, TWO]),
        (0, TWO, "Speaker 3", [ONE, "Speaker 3", ONE, TWO]),
        (1, "On the sand", "Ada Okafor: On the sand", [ONE, "Ada Okafor", ONE, "Ada Okafor"]),
        (1, "On the sand", "Speaker 1: On the sand", [ONE, ONE, ONE, TWO]),
    ],
)
def test_a_change_typed_once_in_either_file_holds(opened, file, old, new, expected):
    edit(opened().write_transcript()[file], old, new)
    for _ in range(2):
        project = opened()
        assert speakers(project) == expected
        assert [s.text for s in project.transcript.sentences] == LINES
        project.write_transcript()


def test_a_colon_among_the_spoken_words_is_no_name(opened):
    edit(opened().write_transcript()[1], "The keeper did", "The keeper: he did")
    assert speakers(opened()) == [ONE, TWO, ONE, TWO]
    assert opened().transcript.sentences[3].text == "The keeper: he did."


def test_names_moves_and_corrections_add_up(opened, tmp_path):
    hearing = opened().analysis.hearing
    hearing.rename_speaker(TWO, " Ada\n")
    hearing.set_speaker(2, "Jan")
    hearing.correct(1, "On the rocks.")
    assert speakers(opened()) == [ONE, "Ada", "Jan", "Ada"]
    edit(tmp_path / "out/transcript.json", '"Ada"', '"Ada Okafor"')
    opened().analysis.hearing.correct(0, "Where was the boat?")
    assert speakers(opened()) == [ONE, "Ada Okafor", "Jan", "Ada Okafor"]
    assert opened().transcript.sentences[1].text == "On the rocks."
    for old, new in (("Nobody", "Ada"), (ONE, " ")):
        with pytest.raises(InputError, match="speaker"):
            opened().analysis.hearing.rename_speaker(old, new)


def test_a_name_can_be_added_to_a_file_from_before_there_were_speakers(opened, tmp_path):
    path = opened().write_transcript()[0]
    origin = tmp_path / "out/.coldopen/transcript.json.origin"
    origin.write_text(json.dumps({k: json.loads(origin.read_text())[k] for k in ("film", "rows")}))
    saved = json.loads(path.read_text())
    for row in saved["sentences"]:
        del row["speaker"]
    saved["sentences"][1]["speaker"] = "Ada"
    path.write_text(json.dumps(saved))
    assert speakers(opened()) == [ONE, "Ada", ONE, "Ada"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("My name is Ada Okafor and I keep the light.", "Ada Okafor"),
        ("Hello, I'm Ada.", "Ada"),
        ("I'm Jan de Wit.", "Jan de Wit"),
        ("I'm your host, Mia O'Neill.", "Mia O'Neill"),
        ("Hola, me llamo José Núñez.", "José Núñez"),
        ("I'm Irish.", None),
        ("I'm South African.", None),
        ("Hi, I'm Ada's brother.", None),
        ("This is Ada Okafor.", None),
        ("He said, my name is Jan Holt.", None),
        ('The note read, "Hi, I\'m Jan."', None),
        ("My name is on the door.", None),
        ("My name is Ada.|Yes.|My name is Jan.", None),
    ],
)
def test_only_a_clear_introduction_names_a_speaker(text, name):
    found = introductions(conversation(text.split("|")))
    assert [each.name for each in found] == ([name] if name else [])


def test_an_introduction_follows_corrections_and_exclusions(opened):
    lines = ["Hi, I'm Shivon Holt.", *LINES[1:]]
    assert speakers(opened(lines)) == ["Shivon Holt", TWO] * 2
    opened(lines).analysis.hearing.correct(0, "Hi, I'm Siobhán Holt.")
    project = opened(lines)
    assert speakers(project) == ["Siobhán Holt", TWO] * 2
    project.exclude([(0, 3)])
    assert project.publishable[0].transcript.speakers == [TWO, ONE]
