"""The page in a real Chromium, against a real server."""

import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from coldopen.store.plans import load_plan
from coldopen.web.editor import Editor
from coldopen.web.server import Server

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MIDDLE = """() => {
  const canvas = document.querySelector("canvas");
  return [...canvas.getContext("2d").getImageData(canvas.width / 2, 4, 1, 1).data];
}"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@contextmanager
def opened(browser, editor):
    """The editor's page. It must end with no error, and have asked nothing of another server."""
    server, faults = Server(editor), []
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    home = server.url.split("?")[0]
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda r: r.url.startswith((home, "data:")) or faults.append(r.url))
    context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
    try:
        page = context.new_page()
        page.goto(server.url)
        yield page
    finally:
        context.close()
        server.should_exit = True
        thread.join()
    assert not faults


@pytest.fixture
def page(browser, editor):
    with opened(browser, editor) as page:
        settled(page)
        yield page


def settled(page):
    expect(page.locator("#saved")).to_have_text("All changes saved")
    expect(page.locator("[data-dirty]")).to_have_count(0)
    expect(page.locator("#saved")).to_have_text("All changes saved")
    expect(page.locator("#screen")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def strongest(page):
    red, green, blue, _ = page.evaluate(MIDDLE)
    return max((red, "red"), (green, "green"), (blue, "blue"))[1]


def test_a_teaser_is_edited_from_the_keyboard_alone(page, folder):
    def beats():
        return load_plan(folder).beats

    expect(page.locator("#title")).to_have_text(beats()[-1].text)
    assert page.locator("img[onerror]").count() == 0
    assert strongest(page) == "red"
    expect(page.locator("#strip img[src]")).to_have_count(4)

    press(page, "Enter", "Control+a")
    page.keyboard.type("A light is born.")
    press(page, "Enter")
    expect(page.locator(".beat.playing")).to_have_count(1)
    expect(page.locator(".beat.playing")).to_have_count(0)
    assert beats()[0].text == "A light is born."

    press(page, "f")
    page.keyboard.type("blue")
    press(page, "Enter")
    expect(page.locator("#inspector .thumb").first).to_be_focused()
    press(page, "Enter")
    assert strongest(page) == "blue"

    start = beats()[0].clips[0].start
    press(page, "i", "ArrowRight", "ArrowRight")
    assert beats()[0].clips[0].start > start

    press(page, "l", "Alt+ArrowDown")
    assert (beats()[1].id, beats()[1].locked) == ("one", True)
    press(page, "ArrowDown", "Delete")
    assert [beat.id for beat in beats()] == ["quote", "one", "end"]
    press(page, "Control+z", "Control+z")
    assert [beat.id for beat in beats()] == ["one", "quote", "two", "end"]
    press(page, "Control+Shift+z")
    assert beats()[1].id == "one"

    press(page, "/")
    page.keyboard.type("FURNITURE")
    expect(page.locator("#transcript")).to_contain_text("1 of 1")
    press(page, "ArrowDown", *["Shift+ArrowLeft"] * 5, "q")
    assert "We burned our own furniture" in [beat.text for beat in beats()]

    press(page, "Escape", "o", "ArrowRight")
    assert "We burned our own furniture to" in [beat.text for beat in beats()]

    press(page, "/", "ArrowDown", "e", "Control+a")
    page.keyboard.type("We burnt our own furniture to keep the light alive.")
    press(page, "Enter")
    assert "We burnt our own furniture to" in [beat.text for beat in beats()]

    press(page, "Escape", "x", "ArrowDown", "Enter")
    expect(page.get_by_role("link", name="timeline.fcpxml")).to_be_visible()
    press(page, "Escape", "r")
    expect(page.locator("dialog video")).to_have_js_property("readyState", 4)


def test_the_pointer_does_the_rest(page, folder):
    page.locator("button.evidence").click()
    expect(page.locator("#showing")).to_have_text("Evidence")
    assert page.evaluate("String(getSelection())").startswith("The lighthouse at Skerry")
    page.get_by_role("button", name="Back to the teaser").click()

    page.get_by_text("Fishermen along").dblclick(position={"x": 10, "y": 10})
    page.get_by_role("button", name="Quote", exact=True).click()
    settled(page)
    assert load_plan(folder).beats[1].text == "Fishermen"
    words = page.locator(".words")
    words.get_by_label("End of the quote").drag_to(words.get_by_text("coast"))
    settled(page)
    words.get_by_text("along").click()
    settled(page)
    assert load_plan(folder).beats[1].text == "along the blue coast"

    page.locator(".beat .top").nth(3).drag_to(
        page.locator(".beat").first, source_position={"x": 9, "y": 9}
    )
    settled(page)
    assert load_plan(folder).beats[0].id == "two"

    page.locator(".beat textarea").first.fill("Forty ships were wrecked.")
    page.get_by_role("button", name="Keep when regenerating").first.click(delay=400)
    settled(page)
    assert load_plan(folder).beats[0].locked  # the click outlived the save that it caused

    page.locator(".beat .thumb").first.click()
    handle = page.get_by_role("slider", name="End of the shot").bounding_box()
    page.mouse.move(handle["x"] + 5, handle["y"] + 9)
    page.mouse.down()
    page.mouse.move(handle["x"] + 60, handle["y"] + 9)
    expect(page.locator("#showing")).to_have_text("Last frame")
    page.mouse.up()
    settled(page)
    assert load_plan(folder).beats[0].clips[0].length > 2.6

    page.get_by_role("tab", name="Output").click()
    page.get_by_role("slider", name="Music bed").fill("-30")
    page.get_by_label("Shape").select_option(label="Square, 1:1")
    settled(page)
    assert load_plan(folder).levels.bed == -60
    assert page.locator("canvas").evaluate("canvas => canvas.width / canvas.height") == 1

    page.get_by_role("tab", name="Chapters").click()
    page.get_by_label("Title of chapter 2").fill("<b>Waves</b>")
    page.get_by_label("Start of chapter 3").fill("0:45")
    press(page, "Enter")
    assert (folder / "chapters.txt").read_text().endswith("00:20 ‹b›Waves‹/b›\n00:45 The oil\n")

    page.get_by_role("tab", name="Thumbnail").click()
    page.locator("#thumbnail").get_by_label("Words").fill("Keep it lit")
    page.locator("#thumbnail .thumb").nth(1).click()
    settled(page)
    assert "Keep it lit" in (folder / "thumbnail.json").read_text()
    expect(page.locator("#thumbnail .thumb").nth(1)).to_have_attribute("aria-pressed", "true")


def test_changes_from_elsewhere_are_followed_and_never_overwritten(page, folder):
    path, lines = folder / "plan.json", page.locator(".beat textarea")
    press(page, "l")
    path.write_text(path.read_text().replace('"Storms wrecked', '"Gales sank'))
    expect(lines.nth(2)).to_have_value("Gales sank forty ships.")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    lines.first.fill("Typed in the first tab.")
    second = page.context.new_page()
    second.goto(page.url)
    second.locator(".beat").last.click(position={"x": 3, "y": 30})
    press(second, "Delete")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Make my change to the new version").click()
    settled(page)
    beats = load_plan(folder).beats
    assert (beats[0].text, len(beats)) == ("Typed in the first tab.", 3)

    good = path.read_text()
    path.write_text(good[:-9])
    expect(page.get_by_role("alert")).to_contain_text("plan.json")
    path.write_text(good)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_film_is_picked_and_its_analysis_watched(browser, made, models, tmp_path, monkeypatch):
    shutil.copy(made.analysis.path, tmp_path / "Tom & Jerry.mp4")
    seen, transcribe = threading.Event(), models.transcriber.transcribe
    monkeypatch.setattr(
        models.transcriber, "transcribe", lambda *a: seen.wait(60) and transcribe(*a)
    )
    with opened(browser, Editor(models, home=tmp_path)) as page:
        page.get_by_label("Length").select_option("15")
        page.get_by_role("button", name="Tom & Jerry.mp4").click()
        expect(page.get_by_role("dialog")).to_contain_text("Transcribing")
        page.reload()
        expect(page.get_by_role("dialog")).to_contain_text("Transcribing")
        seen.set()
        settled(page)
        beats = load_plan(tmp_path / "Tom & Jerry.mp4.coldopen").beats
        expect(page.locator(".beat")).to_have_count(len(beats))
