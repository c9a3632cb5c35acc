"""The page in real browsers, used at a person's pace against a server that is slow to answer."""

import json
import shutil
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest
from PIL import Image
from web import browsers

from coldopen.store.plans import load_plan
from coldopen.teaser import clips
from coldopen.web import change_routes
from coldopen.web.editor import Editor
from coldopen.web.server import Server

PIXEL = """[...document.querySelector("canvas").getContext("2d").getImageData(80, 4, 1, 1).data]"""


@pytest.fixture(scope="module", params=browsers.PROGRAMS)
def new_tab(request, tmp_path_factory):
    if not browsers.PROGRAMS[request.param]:
        pytest.skip(f"needs {request.param} on the PATH")
    with getattr(browsers, request.param)(tmp_path_factory.mktemp("profile")) as opener:
        yield opener


@contextmanager
def running(editor, port=0):
    server = Server(editor, port)
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        yield server
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def opened(new_tab, address):
    """The page must end with no error, and with nothing stopped by its security policy."""
    page = new_tab()
    try:
        page.goto(address)
        yield page
        assert page.value("faults") == []
    finally:
        page.close()


@pytest.fixture(autouse=True)
def answering(monkeypatch):
    """Every change takes a while, and while this is cleared none is answered at all."""
    event, once = threading.Event(), change_routes._once

    def slowly(*given, **named):
        time.sleep(0.15)
        assert event.wait(browsers.PATIENCE)
        return once(*given, **named)

    monkeypatch.setattr(change_routes, "_once", slowly)
    event.set()
    yield event
    event.set()


@pytest.fixture
def page(new_tab, editor):
    with running(editor) as server, opened(new_tab, server.url) as page:
        page.settled()
        yield page


@pytest.fixture
def beats(folder):
    return lambda: {beat.id: beat for beat in load_plan(folder).beats}


def line(name):
    return f"[data-id={name}] textarea"


def test_a_teaser_is_edited_from_the_keyboard_alone(page, beats, folder):
    def press(*keys):
        page.press(*keys)
        page.saved()
        return [beat.text for beat in beats().values()]

    assert page.read("#title") == [beats()["end"].text]
    assert not page.read("img[onerror]")
    assert "ticket" not in page.value("location.href")
    assert press("Enter", "Control+a", *"A light.", "Enter")[0] == "A light."

    page.press("f", *"blue")
    page.shows("#inspector .grid[aria-busy=false] .tile:first-child @ 0:3")  # the blue shot
    press("Enter", "Enter")
    page.until(f"(([red, green, blue]) => blue > red + green)({PIXEL})")
    start = beats()["one"].clips[0].start
    press("i", "ArrowRight", "ArrowRight")
    assert beats()["one"].clips[0].start == pytest.approx(start + 2 / 30, abs=0.002)

    press("l", "Alt+ArrowDown", "ArrowDown", "Delete")
    assert (list(beats()), beats()["one"].locked) == (["quote", "one", "end"], True)
    press("Control+z", "Control+z")
    assert list(beats()) == ["one", "quote", "two", "end"]
    press("Control+Shift+z")
    assert list(beats())[1] == "one"

    page.press("/", *"at SEA we")
    page.shows("#search @ 1 of 1")
    page.press("Control+a", *"furnit")
    assert "We burned our own furniture" in press("ArrowDown", *["Shift+ArrowLeft"] * 5, "q", "q")
    assert len(beats()) == 5
    assert "We burned our own furniture to" in press("o", "ArrowRight")
    said = press("/", "ArrowDown", "e", "Control+a", "ArrowLeft", "Delete", "Delete", "I", "Enter")
    assert "I burned our own furniture to" in said

    page.press("x", "ArrowDown", "Enter")
    page.shows(".fresh @ timeline.fcpxml")
    page.press("Escape", "r")
    page.until("document.querySelector('dialog video').readyState > 0")
    page.goto(page.value("location.href"))
    page.click("button @ Results")
    page.shows("a @ Download teaser.mp4")
    page.click("button @ Copy teaser.srt")
    page.shows("button @ Copied")
    page.click("button @ Choose another film")
    page.shows(".entries button @ Open this teaser")


def test_keys_land_where_they_are_typed_while_the_server_is_busy(page, beats, answering, folder):
    answering.clear()
    page.replace(line("one"), "First.")
    page.press("Enter")
    page.replace(line("two"), "All ")
    answering.set()
    page.press(*"will be lot", "Backspace", *"st.", "Enter")
    page.saved()
    assert [(b.text, b.locked) for b in beats().values()][:3:2] == [
        ("First.", False),
        ("All will be lost.", False),
    ]

    answering.clear()
    page.click("[data-id=one] .thumb")
    page.click(".framing input", across=0.02)
    page.press(*["ArrowRight"] * 20)
    page.click("[data-id=two]", across=0.01)
    page.click("[data-id=two] button @ Delete", times=2)
    assert page.read(".beat", "dataset.id") == ["one", "quote", "end"]
    answering.set()
    page.saved()
    assert (list(beats()), beats()["one"].clips[0].crop.zoom) == (["one", "quote", "end"], 1.4)
    page.click("#toasts button @ Undo")
    page.saved()
    assert "two" in beats()

    page.click("#tab-chapters")
    page.replace("input @ Title of chapter 2", "<b>")
    page.press("Tab", *"0:5", "0", "Tab")  # which also puts the chapter last
    page.saved()
    assert (folder / "chapters.txt").read_text().endswith("00:40 The oil\n00:50 ‹b›\n")
    page.click("button @ Remove this chapter # 1", times=2)
    page.saved()
    assert page.read("#chapters input.time", "value") == ["0:00", "0:50"]

    page.click("#tab-thumbnail")
    page.shows("#thumbnail .thumb # 1")
    answering.clear()
    page.click("#thumbnail .thumb # 1")
    page.replace("#thumbnail input", "Lit")
    page.press("Enter")
    answering.set()
    page.saved()
    assert json.loads((folder / "thumbnail.json").read_text())["text"] == "Lit"
    assert page.read("#thumbnail .thumb # 1", "ariaPressed") == ["true"]


def test_the_pointer_does_the_rest(page, beats, answering, folder):
    page.click("button.evidence")
    page.shows("#showing @ Evidence")
    assert page.value("String(getSelection())").startswith("The lighthouse at Skerry")
    page.click("button @ Back to the teaser")

    page.click(".sentences span @ Fishermen along", times=2, across=0.05)
    page.click("#selection button @ Quote", times=2)
    page.saved()
    assert [beat.text for beat in beats().values()].count("Fishermen") == 1
    page.pointer(page.point(".words .end"), "down", page.point(".words span @ coast"), "up")
    page.click(".words span @ along")
    page.saved()
    assert list(beats().values())[1].text == "along the blue coast"

    page.click("[data-id=two] .thumb")
    x, y = page.point(".range .end")
    page.pointer((x, y), "down", (x + 30, y), (x + 60, y))
    page.shows("#showing @ Last frame")
    page.pointer("up")
    page.settled()
    assert beats()["two"].clips[0].length > 2.6

    x, y = page.point(".framing input", across=0.05)
    page.pointer((x, y), "down", (x + 40, y))
    page.settled()  # the preview has the new zoom while the button is still down
    assert beats()["two"].clips[0].crop.zoom > 1.5
    page.pointer("up")

    page.click("#tab-output")
    page.click("input @ Music bed", across=0.01)
    page.value("all('select @ Shape')[0].focus()")
    page.press(*["ArrowDown"] * 3)
    page.settled()
    assert (load_plan(folder).levels.bed, load_plan(folder).delivery.aspect) == (-60, "1:1")
    assert page.read("canvas", "width") == page.read("canvas", "height")


def test_a_clip_is_found_in_the_teasers_brand_and_given_a_title(
    page, folder, tmp_path, monkeypatch
):
    tightened = []
    monkeypatch.setattr(clips, "tighten", lambda beat, analysis: tightened.append(beat))
    Image.new("RGB", (80, 40), "red").save(tmp_path / "logo.png")
    (tmp_path / "brand.toml").write_text('logo = "logo.png"\nend_card.text = "All\\nexample.org"')
    page.click("#tab-output")
    page.click("button @ Use a brand file")
    page.shows("dialog input")
    page.value(f"all('dialog input')[0].value = {str(tmp_path / 'brand.toml')!r}")
    page.press("Enter")
    page.shows("#output .hint @ logo.png")
    page.replace("input @ End card", ["G", "o", "Enter"])
    page.saved()
    assert load_plan(folder).delivery.brand.end_card.text == "Go\nexample.org"

    page.click("#tab-thumbnail")
    page.click("button @ Save this thumbnail")
    page.shows("#toasts p @ Results")
    assert Image.open(folder / "thumbnail-2.jpg").getpixel((80, 60))[0] > 240

    page.click("#tab-clips")
    page.click("button @ Find clips")
    page.shows("dialog select")
    page.click("dialog input[name=tighten]")
    page.press("Enter")
    page.click("#clips button @ Clip 01")
    page.shows("#clips label @ This clip")
    page.replace("input @ The title", ["O", "i", "l", "Enter"])
    page.saved()
    clip = load_plan(folder / "clips" / "01.json")
    assert page.read("#title") == [clip.title] == ["Oil"]
    assert clip.delivery.brand == load_plan(folder).delivery.brand
    assert tightened


def test_a_click_elsewhere_ends_one_beat_but_not_the_whole_teaser(page):
    def plays_on_after(start):
        """In one turn of the page, so that nothing has time to end by itself."""
        return page.value(f"""import("/static/player.js").then((them) => {{
          them.pause();
          them.{start};
          all("[data-id=two] .thumb")[0].click();
          return them.player.playing;
        }})""")

    assert plays_on_after("playBeat({ at: 0, frames: 30 })") is False
    assert plays_on_after("toggle()") is True


def test_changes_from_elsewhere_never_cost_a_word(page, tab, beats, folder):
    page.replace(line("one"), "Mine ")
    tab.change(op="rewrite", beat="one", text="Theirs.")
    page.shows("#cuts @ Theirs.")
    page.press(*"is long.", "Enter")
    page.shows("#unsaved dl @ Theirs.")
    page.press(" ", " ")
    assert page.read("#unsaved dd") == ["Mine is long.", "Theirs."]
    assert (beats()["one"].text, page.read("#saved")) == ("Theirs.", ["Not saved"])
    page.click("button @ Use mine")
    page.saved()
    assert beats()["one"].text == "Mine is long."

    page.replace(line("two"), "Kept ")
    tab.change(op="delete", beat="two")
    page.shows(".beat @ Deleted elsewhere")
    page.press(*"all along.", "Enter")
    page.click("button @ Put it back with my words")
    page.saved()
    assert (list(beats())[2], beats()["two"].text) == ("two", "Kept all along.")

    path = folder / "plan.json"
    good = path.read_text()
    path.write_text(good[:-9])
    page.shows("#banner @ plan.json")
    page.replace(line("one"), "Still.")
    page.press("Enter")
    page.shows("#unsaved dl @ Still.")
    path.write_text(good)
    page.shows("#banner", False)
    page.click("button @ Try again")
    page.saved()
    assert beats()["one"].text == "Still."


def test_words_typed_after_the_server_stops_are_saved_when_it_is_back(
    new_tab, editor, beats, folder
):
    with running(editor) as first:
        port, page = first.listener.getsockname()[1], new_tab()
        page.goto(first.url)
        page.settled()
    page.replace(line("one"), "Later.")
    page.press("Enter")
    page.shows("#saved @ Not saved")
    assert page.read(line("one"), "value") == ["Later."]
    again = Editor(editor.models)
    again.open(folder)
    with running(again, port) as second, opened(new_tab, second.url):
        page.saved()
        page.close()
    assert beats()["one"].text == "Later."


def test_a_film_is_picked_and_its_analysis_watched(new_tab, made, models, tmp_path, monkeypatch):
    shutil.copy(made.analysis.path, tmp_path / "Tom & Jerry.mp4")
    seen, transcribe = threading.Event(), models.transcriber.transcribe

    def unsure(*given):
        assert seen.wait(browsers.PATIENCE)
        heard = transcribe(*given)
        return [
            [replace(w, confidence=0.45) if len(w.text) < 5 else w for w in words]
            for words in heard
        ]

    def once_read(*given, **named):
        assert read.wait(browsers.PATIENCE)
        return complete(*given, **named)

    read, complete = threading.Event(), models.writer.complete
    monkeypatch.setattr(models.transcriber, "transcribe", unsure)
    monkeypatch.setattr(models.writer, "complete", once_read)
    with running(Editor(models, home=tmp_path)) as server, opened(new_tab, server.url) as page:
        page.click("button @ Tom & Jerry.mp4")
        page.shows("dialog @ Transcribing")
        page.goto(page.value("location.href"))
        page.shows("dialog @ Transcribing")
        seen.set()
        page.shows(".early button @ 0:00")
        page.press(" ")
        early = page.read(".early p")
        read.set()
        page.settled()
        saved = json.loads((tmp_path / "Tom & Jerry.mp4.coldopen/transcript.json").read_text())
        assert early and early == [each["text"] for each in saved["sentences"]]
        beats = load_plan(tmp_path / "Tom & Jerry.mp4.coldopen").beats
        assert page.read(".beat textarea", "value") == [beat.text for beat in beats]
        page.shows("button.doubt")
        page.press("d")
        assert (
            f"“{page.value('String(getSelection())').strip('.,')}”" in page.read("button.doubt")[0]
        )

        page.click("#premise summary")
        page.replace("#premise textarea", "A lamp.")
        page.press("Enter")
        page.saved()
        assert load_plan(tmp_path / "Tom & Jerry.mp4.coldopen").premise.subject == "A lamp."

        page.click("#tab-clips")
        page.click("button @ Find clips")
        page.press("Enter")
        page.click("button.plan @ Clip 01")
        page.shows("button.plan[aria-pressed=true] @ Clip 01")
        page.click(".beat button @ Keep when")
        page.saved()
        assert load_plan(tmp_path / "Tom & Jerry.mp4.coldopen/clips/01.json").beats[0].locked
