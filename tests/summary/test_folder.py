"""The commands and the folder, on a small film with subtitles and fake models."""

import json
import shutil

import av
import numpy as np
import pytest
from clips import make_film, make_sound, tone
from fakes import COLOURS, FakeWriter, fake_models
from markdown_it import MarkdownIt
from PIL import Image
from typer.testing import CliRunner

import coldopen
from coldopen.chapters.embed import embed_chapters
from coldopen.cli.app import app
from coldopen.core.errors import InputError, OutputError
from coldopen.core.spans import Span
from coldopen.story.stills import keyframes
from coldopen.summary import documents

SHOTS = [
    (6, "black"),
    (7, "blue"),
    (7, "red"),
    (10, "green"),
    (10, "green"),
    (8, "yellow"),
    (12, "black"),
]
SAID = [
    "The red lamp at Skerry Point burned whale oil every night.",
    "Keepers filled the red lamp with oil and trimmed its wick.",
    "A winter storm tore the green fishing boats from the pier.",
    "The storm sank two green boats before the morning came.",
    "The yellow museum now sells brass models of the tower.",
    "Visitors fill the yellow museum from spring until autumn.",
]
HOSTILE = '<img src=x onerror="document.title=1"> [a](http://x.test) *b* </script>'


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    folder = tmp_path_factory.mktemp("film")
    cues = [
        f"{n + 1}\n00:00:{n}0,000 --> 00:00:{n}{9 - n % 2 * 3},800\n{t}\n"
        for n, t in enumerate(SAID)
    ]
    (folder / "said.srt").write_text("\n".join(cues))
    return make_film(
        folder / "it's a #film.mp4", SHOTS, rate=5, sound=tone(60, rate=8000), sound_rate=8000
    )


@pytest.fixture
def project(film, tmp_path, models):
    subtitles = film.with_name("said.srt")
    return coldopen.open(
        film, folder=tmp_path / "out", subtitles=subtitles, title="Skerry Point", models=models
    )


def colour_of(path):
    mean = np.asarray(Image.open(path)).mean(axis=(0, 1))
    return min(COLOURS, key=lambda name: np.abs(mean - COLOURS[name]).sum())


def test_the_folder_holds_everything(project):
    project.write_publishing_files()
    folder = project.folder
    assert [c["start"] for c in json.loads((folder / "chapters.json").read_text())] == [0, 20, 40]
    assert [colour_of(p) for p in sorted(folder.glob("keyframes/*.jpg"))] == [
        "red",
        "green",
        "yellow",
    ]
    thumbnails = [Image.open(path) for path in folder.glob("thumbnail*.jpg")]
    assert [image.size for image in thumbnails] == [(1280, 720)] * 4
    assert colour_of(folder / "thumbnail.jpg") != "black"
    markdown = (folder / "summary.md").read_text()
    assert "## 00:20 " in markdown and "(keyframes/02.jpg)" in markdown
    for chapter in json.loads((folder / "summary.json").read_text())["chapters"]:
        cited = [item for line in chapter["lines"] for item in line["evidence"]]
        assert cited and all(chapter["start"] <= item["start"] < chapter["end"] for item in cited)


def test_keyframes_of_one_subject_differ(project):
    first, second = keyframes(project.analysis, [Span(13, 30), Span(30, 40)], ["lamp", "lamp"])
    assert 13 < first < 20 and 30 < second < 40


def test_only_lines_that_follow_from_the_speech_are_kept(project):
    replies = {
        "lamp": "The lamp | Keepers filled the red lamp with whale oil.",
        "storm": "The storm | The storm sank nine green boats.",
        "museum": "The museum | The museum was closed after an angry dispute.",
    }
    project.models.writer = FakeWriter(
        lambda chat: next(r for w, r in replies.items() if w in chat[-1]["content"])
    )
    summary = project.summary()
    lamp, storm, museum = (chapter.lines[0] for chapter in summary.chapters)
    assert lamp.text == "Keepers filled the red lamp with whale oil." and not lamp.quoted
    assert storm.quoted and storm.text in SAID[2:4] and museum.quoted and museum.text in SAID[4:]
    assert summary.summary and "nine" not in summary.summary and "angry" not in summary.summary


def test_an_edited_list_leads_the_next_run(project):
    project.write_publishing_files()
    mine = "0:00 Before the storm\n0:40 Afterwards\n"
    (project.folder / "chapters.txt").write_text(mine)
    (project.folder / "thumbnail.jpg").write_bytes(b"retouched")
    project.write_publishing_files()
    assert (project.folder / "chapters.txt").read_text() == mine
    assert (project.folder / "thumbnail.jpg").read_bytes() == b"retouched"
    assert sorted(p.name for p in project.folder.glob("keyframes/*.jpg")) == ["01.jpg", "02.jpg"]
    assert all(
        "Afterwards" in (project.folder / name).read_text()
        for name in ("summary.md", "index.html", "chapters.json")
    )
    assert len(project.chapters(count=3)) == 3


def test_a_chosen_thumbnail_is_kept(project):
    chosen = project.thumbnail("Storm", 35).read_bytes()
    assert colour_of(project.folder / "thumbnail.jpg") == "green"
    assert project.thumbnail().read_bytes() == chosen
    with pytest.raises(InputError, match="01:00"):
        project.thumbnail(time=61)
    with pytest.raises(InputError, match="100 letters"):
        project.thumbnail("long " * 30)


def test_a_film_without_speech_gets_no_summary(tmp_path, models):
    film = make_film(tmp_path / "a.mp4", [(15, "red"), (15, "green"), (15, "blue")], rate=5)
    summary = coldopen.open(film, models=models).summary()
    assert [chapter.start for chapter in summary.chapters] == pytest.approx([0, 15, 30], abs=1)
    assert not summary.summary and not any(chapter.summary for chapter in summary.chapters)
    assert "no speech" in documents.as_markdown(summary) and not models.writer.chats


def test_a_sound_file_gets_chapters_but_no_thumbnail(tmp_path, models):
    project = coldopen.open(
        make_sound(tmp_path / "a.wav", tone(60, rate=16000), 16000), models=models
    )
    project.write_publishing_files()
    assert len(project.chapters()) >= 3 and not list(project.folder.glob("**/*.jpg"))
    with pytest.raises(InputError, match="no picture"):
        project.thumbnail()


def test_text_stays_text_in_markdown(project):
    summary = project.summary()
    summary.title = summary.chapters[0].title = HOSTILE
    summary.summary, summary.chapters[0].summary = "1. Not a list", "# Not a heading &amp; `code`"
    page = MarkdownIt().render(documents.as_markdown(summary))
    assert not any(
        tag in page for tag in ("<img", "<em>", "<ol", "<code", "</script", 'href="http')
    )
    assert page.count("<h1>") == 1 and "&amp;amp;" in page


def test_the_page_works_offline_in_a_browser(project):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    project = coldopen.open(
        shutil.copy(project.analysis.path, project.folder.parent),
        folder=project.folder,
        title="Skerry Point",
        models=project.models,
    )
    project.folder.mkdir()
    cited = {"start": 21, "end": 25, "text": HOSTILE}
    beats = [
        {
            "kind": "narration",
            "text": HOSTILE,
            "evidence": [cited],
            "clips": [{"start": 21, "end": 24}],
        }
    ]
    plan = {"version": 1, "sources": [{"path": str(project.analysis.path)}], "beats": beats}
    (project.folder / "plan.json").write_text(json.dumps(plan))
    coldopen.load(project.folder, project.models).render()
    (project.folder / "teaser.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nA line\n")
    (project.folder / "chapters.txt").write_text(f"0:00 {HOSTILE}\n0:20 Storm\n0:40 Museum\n")
    project.write_publishing_files()
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((project.folder / "index.html").as_uri())
        assert page.title() == "Skerry Point"
        assert page.inner_text(".line") == page.inner_text("h3") == HOSTILE
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 7
        assert page.evaluate("teaser.textTracks[0].cues.length") == 1
        page.click(".script a.time")
        page.wait_for_function("() => player.currentTime >= 21")
        assert not faults


def packets_of(path):
    with av.open(f"file:{path}") as container:
        return sorted(
            (p.stream.type, bytes(p))
            for p in container.demux()
            if p.size and p.stream.type != "data"
        )


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_chapters_are_embedded_without_encoding(project, tmp_path, suffix):
    chapters = project.chapters()
    path = embed_chapters(project.analysis.media, chapters, tmp_path / f"copy{suffix}")
    with av.open(path) as container:
        embedded = [
            (round(c["start"] * c["time_base"]), c["metadata"]["title"])
            for c in container.chapters()
        ]
    assert embedded == [(chapter.start, chapter.title) for chapter in chapters]
    assert packets_of(path) == packets_of(project.analysis.path)


def test_a_copy_that_cannot_be_made_is_refused(project, tmp_path):
    media, chapters = project.analysis.media, project.chapters()
    with pytest.raises(OutputError, match="one of the inputs"):
        embed_chapters(media, chapters, media.path)
    with pytest.raises(OutputError, match=r"try \.mkv"):
        embed_chapters(media, chapters, tmp_path / "copy.webm")
    assert not (tmp_path / "copy.webm").exists()


@pytest.fixture
def run(monkeypatch):
    models = fake_models()
    monkeypatch.setattr("coldopen.models.catalogue.Models", lambda **_: models)

    def run(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--quiet"])
        assert result.exit_code == 0, result.output
        return result.stdout

    run.models = models
    return run


def test_the_commands_print_and_write_nothing_unasked(run, film):
    subtitles = film.with_name("said.srt")
    assert (
        run("chapters", subtitles, "--no-titles")
        == "00:00 Chapter 1\n00:20 Chapter 2\n00:40 Chapter 3\n"
    )
    assert not run.models.writer.chats
    assert len(json.loads(run("chapters", subtitles, "--json", "--count", 4))) == 4
    assert run("chapters", subtitles, "--vtt").startswith("WEBVTT\n\n1\n00:00:00.000 --> 00:00:20")
    assert json.loads(run("chapters", subtitles, "--podcast"))["chapters"][1]["startTime"] == 20
    assert len(json.loads(run("summary", subtitles, "--json"))["chapters"]) == 3
    assert len(list(film.parent.iterdir())) == 2


def test_the_thumbnail_command(run, film, tmp_path):
    printed = run("thumbnail", film, "--text", "Storm", "--title", "Skerry", "-o", tmp_path)
    assert Image.open(printed.strip()).size == (1280, 720)


def test_each_of_several_films_gets_its_chapters(film, tmp_path, models):
    other = make_film(tmp_path / "other.mp4", [(12, "cyan"), (12, "orange"), (12, "blue")], rate=5)
    subtitles = [film.with_name("said.srt"), None]
    coldopen.open(
        film, other, folder=tmp_path, subtitles=subtitles, models=models
    ).write_publishing_files()
    assert (tmp_path / "film-2/chapters.txt").read_text().count("\n") == 3
    assert 'src="film-2/keyframes/03.jpg"' in (tmp_path / "index.html").read_text()
