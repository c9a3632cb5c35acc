"""A folder remembers which films it is for, and how they were opened."""

import json
import shutil

import pytest
from editing_by_hand import contents, edited_json, replace_in

import coldopen
from coldopen.store.record import record_path


@pytest.fixture
def glossary(tmp_path):
    (tmp_path / "names.txt").write_text("Skerry -> Sgeir = skair\n")
    return tmp_path / "names.txt"


def test_options_outlast_their_files(make, run, film, out, glossary, models):
    make("teaser", "--glossary", glossary, "--title", "My Title", "--language", "en")
    before = contents(out)
    assert b"Sgeir Point" in before["transcript.srt"]
    glossary.unlink()
    film.with_suffix(".srt").unlink()

    coldopen.load(out, models).save()
    run("transcribe", film, "-o", out)
    assert contents(out) == before
    assert run("summary", film, "-o", out).startswith("# My Title")
    again = coldopen.load(out, models).regenerate()
    assert "Skerry" not in again.plan.model_dump_json(include={"beats"})

    copy = coldopen.load(again.save(out.with_name("copy")), models)
    assert copy.project.transcript == again.project.transcript

    run("transcribe", film, "-o", out, "--forget")
    heard = (out / "transcript.srt").read_text()
    assert "Skerry" in heard and "Mara Holt" in heard  # the fake transcriber's words


def test_the_record_names_no_path(make, out, glossary, tmp_path):
    make("transcribe", "--glossary", glossary)
    assert not any(word in record_path(out).read_text() for word in ("Client", tmp_path.name))


def test_subtitles_that_were_refused_are_not_remembered(run, film, out, tmp_path):
    (late := tmp_path / "late.srt").write_text("1\n05:20:00,000 --> 05:20:02,000\nToo late.\n")
    run("transcribe", film, "--subtitles", late, "-o", out, status=1)
    run("transcribe", film, "-o", out)


@pytest.mark.parametrize("first", ["transcribe", "chapters", "thumbnail"])
def test_another_film_is_refused_by_every_command(make, run, other, out, first):
    make(first)
    before = contents(out)
    for command in ("all", "teaser", "transcribe", "chapters", "summary", "thumbnail", "script"):
        assert "holds the results of keeper.mp4" in run(command, other, "-o", out, status=1)
    assert contents(out) == before


def test_a_namesake_is_another_film_and_a_renamed_film_is_not(
    make, run, film, other, out, tmp_path
):
    make("transcribe")
    assert "another film" in run(
        "transcribe", other.rename(tmp_path / film.name), "-o", out, status=1
    )
    run("transcribe", film.rename(tmp_path / "renamed.mp4"), "-o", out)
    assert "red rocks" in (out / "transcript.srt").read_text()


def test_an_emptied_folder_is_free(make, run, other, out):
    make("transcribe")
    for name in contents(out):
        (out / name).unlink()
    run("transcribe", other, "-o", out)
    assert "red rocks" not in (out / "transcript.srt").read_text()


def test_several_films_keep_their_order(run, film, other, out, models):
    subtitles = [film.with_suffix(".srt"), other.with_suffix(".srt")]
    coldopen.open(film, other, folder=out, subtitles=subtitles, models=models).write_transcript()
    run("transcribe", film, "-o", out)
    assert "in that order" in run("teaser", other, film, "-o", out, status=1)
    second = coldopen.open(film, other, folder=out, models=models).analyses[1]
    assert "Lisbon" in second.transcript.sentences[0].text


def test_a_new_cut_in_the_films_place_inherits_no_words_or_chapters(make, run, film, other, out):
    make("summary")
    (out / "chapters.txt").write_text("0:00 Mine\n")
    other.replace(film)
    assert "chapters.txt" in run("transcribe", film, "-o", out, status=1)
    (out / "chapters.txt").unlink()
    run("transcribe", film, "-o", out)
    assert set(contents(out)) == {"transcript.json", "transcript.srt"}
    assert "red rocks" not in (out / "transcript.srt").read_text()


def test_a_plan_pointed_at_a_better_copy_keeps_the_folders_settings(make, film, out, models):
    make("teaser", "--exclude", "45-end")
    (copy := film.with_name("better.mp4")).write_bytes(film.read_bytes() + bytes(8))
    with edited_json(out / "plan.json") as plan:
        plan["sources"][0]["path"], plan["brief"] = str(copy), {}
    for _ in range(2):  # saving gives the plan the copy's hash
        teaser = coldopen.load(out, models)
        assert teaser.project.analysis.excluded and teaser.project.folder == out
        assert teaser.save() == out / "plan.json"
    assert "red rocks" in (out / "transcript.srt").read_text()


def test_another_films_plan_takes_nothing_from_the_folder(make, run, other, out, models):
    make("transcribe")
    before = contents(out)
    beats = [{"kind": "narration", "text": "Tarts.", "clips": []}]
    (out / "b.json").write_text(json.dumps({"sources": [{"path": str(other)}], "beats": beats}))
    run("render", out / "b.json")
    teaser = coldopen.load(out / "b.json", models)
    teaser.save()
    assert "red rocks" not in str(teaser.project.transcript)
    assert before.items() <= contents(out).items()


@pytest.mark.parametrize("subtitled", [True, False])
def test_a_folder_of_0_1_0_opens_whole(run, film, other, out, glossary, models, subtitled):
    words = ["--subtitles", film.with_suffix(".srt")] * subtitled
    run(
        "teaser",
        film,
        *words,
        "--glossary",
        glossary,
        "--exclude",
        "45-end",
        "--length",
        15,
        "-o",
        out,
    )
    for name in ("project.json", "teaser.mp4.written", "teaser.mp4.script"):
        (out / ".coldopen" / name).unlink()  # which 0.1.0 did not write
    before = contents(out)
    assert b"Sgeir" in before["transcript.srt"]

    assert "keeper.mp4" in run("chapters", other, "-o", out, status=1)
    assert coldopen.open(film, folder=out, models=models).analysis.excluded
    for _ in range(2):
        coldopen.load(out, models).save()
        assert contents(out) == before
    assert run("render", out, "--size", 64) == f"{out / 'teaser.mp4'}\n"


def test_a_correction_reaches_quotes_and_captions_on_render(make, run, out):
    make("all", "--style", "quotes")
    quote = next(
        b for b in json.loads((out / "plan.json").read_bytes())["beats"] if b["kind"] == "quote"
    )
    word = max(quote["text"].strip(".").split(), key=len)
    before = (out / "teaser.srt").read_text().split()
    replace_in(out / "transcript.srt", word, "Corrected")

    run("render", out)
    assert (out / "teaser.srt").read_text().split() == [
        w.replace(word, "Corrected") for w in before
    ]
    assert quote["text"].replace(word, "Corrected") in (out / "index.html").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "is damaged"), ("[]", "is damaged"), ('{"version": 2}', "newer Coldopen")],
)
def test_a_record_that_cannot_be_read_is_not_passed_over(make, out, text, message):
    make("transcribe")
    record_path(out).write_text(text)
    assert message in make("chapters", status=1)


def test_a_folder_from_someone_else_leads_to_no_text_file(make, run, out, other, models):
    private = other.with_suffix(".srt")
    make("teaser")
    with edited_json(out / "plan.json") as plan:
        plan["brief"] |= dict.fromkeys(("script", "glossary", "subtitles"), str(private))
    with edited_json(record_path(out)) as record:
        record["films"][0] |= {"name": str(private), "path": str(private)}
    assert "Lisbon" not in coldopen.load(out, models).regenerate().plan.model_dump_json()

    (out / "transcript.srt").unlink()
    (out / "transcript.srt").symlink_to(private)
    assert "Lisbon" not in str(coldopen.load(out, models).project.transcript)

    with edited_json(record_path(out)) as record:
        record["films"][0]["subtitles"] = str(private)
    assert "is damaged" in run("render", out, status=1)
    with edited_json(out / "plan.json") as plan:
        plan["sources"] = [{"path": str(private)}]
    assert "as a film" in run("render", out, status=1)


def test_a_film_with_the_longest_name_gets_a_folder(run, film):
    film = shutil.copy(film, film.with_name("長" * 83 + ".mp4"))
    first = run("transcribe", film)
    assert ".coldopen/transcript.srt" in first and run("transcribe", film) == first


@pytest.mark.parametrize("command", ["all", "transcribe", "chapters", "summary", "thumbnail"])
def test_a_folder_that_cannot_be_made_is_refused_before_any_work(run, film, models, command):
    assert "-o" in run(command, film, "-o", film / "out", status=1)
    assert not models.transcriber.heard and not models.embedder.seen


@pytest.mark.parametrize("name", ["Skerry®", "Skerry™", "¡Skerry!", ".Skerry", "Skerry++"])
def test_a_names_marks_appear_once_however_often_it_is_spelt(make, out, glossary, name):
    glossary.write_text(f"skerry -> {name}\n", "utf-8")
    make("transcribe", "--glossary", glossary)
    replace_in(out / "transcript.srt", "1887", "1888")
    make("transcribe")
    assert f"at {name} Point was built in 1888" in (out / "transcript.json").read_text("utf-8")
