"""index.html and summary.md are true to the folder, and can be shared."""

import json
import re
import shutil
from urllib.parse import unquote

import pytest
from editing_by_hand import edited_json

import coldopen


def page_of(folder):
    return (folder / "index.html").read_text()


def video_and_first_line(folder):
    page = page_of(folder)
    return re.search(r'<video id="teaser".*? src="(.*?)"', page)[1], re.search(
        r'class="line".*?>(.*?)<', page
    )[1]


def test_nothing_that_is_shared_holds_a_path_or_a_range(make, run, film, out, tmp_path):
    printed = make("summary")
    make("all", "--exclude", "41.25-end")
    run("export", out, "--to", "premiere")
    (out / "summary.private.txt").write_text("the user's notes")
    run("render", out)

    linked = set(re.findall(r'(?:href|src|poster)="([^"#:]+)["#]', page_of(out)))
    assert {"teaser.mp4", "summary.md", "chapters.txt"} <= linked
    assert "summary.private.txt" not in linked
    for data in (
        printed.encode(),
        *((out / unquote(n)).read_bytes() for n in {*linked, "index.html"}),
    ):
        assert not any(word in data for word in (b"Client", tmp_path.name.encode(), b"41.25"))
    assert "#t=" not in (out / "summary.md").read_text()


def test_times_link_to_a_film_beside_its_folder_and_never_to_subtitles(run, film, out):
    run("summary", film, "-o", beside := film.with_name("notes"))
    assert "[00:00](../keeper.mp4#t=0)" in (beside / "summary.md").read_text()
    printed = run("summary", film.with_suffix(".srt"), "-o", out)
    assert "## 00:00 " in printed and "#t=" not in printed + (out / "summary.md").read_text()


def test_the_script_is_the_one_that_the_video_says(make, run, out, models):
    make("all")
    rendered = video_and_first_line(out)
    run("render", out, "--codec", "prores")
    assert video_and_first_line(out) == rendered  # the same cut, in a form that browsers play

    with edited_json(out / "plan.json") as plan:
        plan["beats"].insert(0, {"kind": "narration", "text": "A new line.", "clips": []})
    coldopen.load(out, models).project.write_page()
    assert video_and_first_line(out) == rendered and "A new line" not in page_of(out)
    run("render", out, "--codec", "prores")
    assert video_and_first_line(out) == ("teaser.mov", "A new line.")
    run("render", out)
    assert video_and_first_line(out) == ("teaser.mp4", "A new line.")


def test_cards_follow_chapters_that_are_removed_moved_or_split(make, out, models):
    out.mkdir()
    (out / "chapters.txt").write_text("0:00 One\n0:15 Two\n0:30 Three\n")
    make("all")
    old = json.loads((out / "summary.json").read_bytes())["chapters"]
    project = coldopen.load(out, models).project

    for starts in ([0, 30], [0, 10, 35], [0, 5, 15, 20, 30, 45], [0]):
        (out / "chapters.txt").write_text("".join(f"0:{at:02} From {at}\n" for at in starts))
        project.write_page()
        cards = re.findall(
            r'<img src="(.*?)" alt="A frame.*?<p [^>]*>(.*?)</p>', page_of(out), re.S
        )
        assert len(cards) == len(starts)
        for (picture, text), start, end in zip(cards, starts, [*starts[1:], 50], strict=True):
            times = [c["keyframe_time"] for c in old if c["keyframe"] == picture]
            assert start <= times[0] < end if times else f"at-{start}-{end}" in picture
            assert text and (out / picture).is_file()
            for line in (line for chapter in old for line in chapter["lines"]):
                assert line["text"] not in text or start <= line["evidence"][0]["start"] < end
    assert not list(out.glob("keyframes/at-*"))


def test_a_typo_in_another_file_does_not_fail_a_render(make, run, out):
    make("all")
    cards = page_of(out).count("A frame from")
    (out / "chapters.txt").write_text("0:00 One\nO:2O Two\n")
    with edited_json(out / "plan.json") as plan:
        plan["beats"].insert(0, {"kind": "narration", "text": "A new line.", "clips": []})
    assert "Line 2" in run("render", out)
    assert video_and_first_line(out)[1] == "A new line."
    assert page_of(out).count("A frame from") == cards

    (out / "teaser.mp4").unlink()
    assert "Line 2" in run("render", out, "--prepend", status=1)  # which needs the chapters
    assert not (out / "teaser.mp4").exists()


def test_a_reader_can_show_the_page_where_the_film_is(make, out, film):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    out.mkdir()
    (out / "chapters.txt").write_text("0:00 One\n0:30 Two\n")
    make("all")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.goto((out / "index.html").as_uri())
        page.click(".chapters li:last-child a.time")
        assert "Choose keeper.mp4" in page.inner_text("dialog")
        page.set_input_files("dialog input", film)
        page.wait_for_function("() => player.currentTime >= 30")
