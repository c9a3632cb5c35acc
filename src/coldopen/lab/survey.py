"""TeaserGen's viewer survey: a blind page that needs no server, and the table of its answers."""

import json
import random
import secrets
import shutil
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from pydantic import Field

from coldopen.core.errors import InputError, OutputError
from coldopen.lab.formats import LabDocument, read_json, write_json
from coldopen.lab.table import Measure
from coldopen.store.files import read_text, write_text, writing

# The paper's appendices D and E, with their slips of grammar mended.
QUESTIONS = {
    "Teasers": {
        "Coherence": "To what extent do you feel that the sample maintains coherence and a smooth "
        "flow, ensuring that each segment transitions logically and the overall experience feels "
        "seamless?",
        "Correspondence": "To what extent do you feel that the narration and the video match and "
        "work well together, making the overall presentation clear and easy to follow?",
        "Engagingness": "To what extent do you feel that the sample captures your interest and "
        "keeps you engaged throughout?",
        "Realness": "How well do you feel this sample meets your expectations as a teaser for a "
        "documentary in general?",
    },
    "Narration": {
        "Organization": "To what extent do you feel that the narration presents a well-organized "
        "and consistent storyline?",
        "Informativeness": "To what extent do you feel that the narration introduces the main "
        "characters and conflicts clearly and concisely?",
        "Engagingness": "To what extent do you feel the narration keeps you engaged and builds "
        "curiosity about what happens next?",
    },
}
KINDS = {".mp4": "Teasers", ".txt": "Narration"}


class _Sample(LabDocument):
    method: str
    film: str
    kind: str


class _Key(LabDocument):
    survey: str
    samples: dict[str, _Sample]


class _Answers(LabDocument):
    survey: str
    viewer: str
    ratings: dict[str, dict[str, Annotated[int, Field(ge=1, le=5)]]]


def make_survey(samples: Path, folder: Path, versions: int = 1) -> list[Path]:
    """From METHOD/FILM.mp4 and .txt files, a folder for viewers for each version, and the key.

    The versions share the films out. Only key.json, beside those folders, names the methods.
    """
    by_film = defaultdict(list)
    for path in sorted(samples.glob("*/[!.]*")):
        if path.suffix.lower() in KINDS:
            by_film[path.stem].append(path)
    if not by_film:
        raise InputError(f"{samples} holds no METHOD/FILM.mp4 or METHOD/FILM.txt.")
    if versions > len(by_film):
        raise InputError(f"{versions} versions need as many films, and there are {len(by_film)}.")
    if (folder / "key.json").exists():
        raise OutputError(f"{folder} holds a survey whose answers need its key; choose another.")
    key, pages = _Key(survey=secrets.token_hex(8), samples={}), []
    for version in range(versions):
        own, groups = folder / f"version-{version + 1}", []
        for paths in list(by_film.values())[version::versions]:
            random.SystemRandom().shuffle(paths)  # the files' order and times say nothing either
            groups.append([_blinded(path, own, key) for path in paths])
        content = json.dumps({"survey": key.survey, "questions": QUESTIONS, "groups": groups})
        page = files(__package__).joinpath("survey.html").read_text("utf-8")
        filled = page.replace("SURVEY_JSON", content.replace("<", "\\u003c"))
        pages.append(write_text(own / "index.html", filled))
    write_json(folder / "key.json", key.model_dump())
    return pages


def _blinded(path: Path, folder: Path, key: _Key) -> dict[str, str]:
    name, kind = secrets.token_hex(6), KINDS[path.suffix.lower()]
    key.samples[name] = _Sample(method=path.parent.name, film=path.stem, kind=kind)
    if kind == "Narration":
        return {"id": name, "kind": kind, "text": read_text(path)}
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / f"{name}.mp4")
    return {"id": name, "kind": kind}


def read_answers(folder: Path, answers: Sequence[Path]) -> list[Measure]:
    """Every rating. A viewer who sent two files counts once, by the later one given."""
    key = read_json(folder / "key.json", _Key, "a survey's key")
    measures = {}
    for path in answers:
        sheet = read_json(path, _Answers, "a file of answers")
        if sheet.survey != key.survey or sheet.ratings.keys() - key.samples.keys():
            raise InputError(f"{path} answers another survey.")
        for name, sample in key.samples.items():
            for question in QUESTIONS[sample.kind]:
                if rating := sheet.ratings.get(name, {}).get(question):
                    measure = Measure(sample.kind, sample.method, sheet.viewer, question, rating)
                    measures[sheet.viewer, name, question] = measure
    if not measures:
        raise InputError("The files hold no rating.")
    return sorted(measures.values(), key=lambda measure: measure.method)
