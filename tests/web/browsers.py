"""A person at a browser: Chromium through Playwright, and a stock Firefox over WebDriver BiDi.

Keys and clicks are the browser's own events, at a person's pace, and wait for nothing.
"""

import base64
import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import Error, sync_playwright
from websockets.sync.client import connect

PROGRAMS = {
    "chromium": shutil.which("chromium") or shutil.which("chromium-browser"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
WIDTH, HEIGHT = 1440, 900
KEY_SECONDS = 0.06
PATIENCE = 90  # seconds

_WATCH = """() => {
  window.faults = [];
  addEventListener("error", ({ message }) => faults.push(message));
  addEventListener("unhandledrejection", ({ reason }) => reason.away || faults.push(`${reason}`));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => faults.push(blockedURI));
  // A CSS selector, then perhaps " @ " and words that the element has, then " # " and its number.
  window.all = (place) => {
    const [, selector, words = "", number] = place.match(/^(.*?)(?: @ (.*?))?(?: # (\\d+))?$/);
    const found = [...document.querySelectorAll(selector)].filter(
      (each) => each.checkVisibility() && `${each.ariaLabel} ${each.textContent}`.includes(words),
    );
    return number ? found.slice(number, Number(number) + 1) : found;
  };
}"""


class Page:
    def until(self, expression, wanted=True):
        deadline = time.monotonic() + PATIENCE
        while (found := self.value(expression)) != wanted:
            assert time.monotonic() < deadline, f"{expression} is {found!r}, not {wanted!r}"
            time.sleep(0.2)

    def value(self, expression):
        result = f"return JSON.stringify(await ({expression}))"
        guarded = f"(async () => {{ try {{ {result} }} catch {{}} }})()"
        return json.loads(self._evaluate(guarded) or "null")

    def read(self, place, name="textContent"):
        return self.value(f"all({json.dumps(place)}).map((each) => each.{name})")

    def shows(self, place, shown=True):
        self.until(f"all({json.dumps(place)}).length > 0", shown)

    def saved(self):
        self.shows("#saved @ All changes saved")

    def settled(self):
        self.saved()
        self.shows("#screen[aria-busy=false]")

    def point(self, place, across=0.5):
        self.shows(place)
        first = f"all({json.dumps(place)})[0]"
        self.value(f"{first}.scrollIntoView({{block: 'nearest'}})")
        box = self.value(f"{first}.getClientRects()[0]")
        return round(box["x"] + across * box["width"]), round(box["y"] + min(box["height"] / 2, 12))

    def click(self, place, times=1, across=0.5):
        self.pointer(self.point(place, across), *["down", "up"] * times)

    def type(self, text):
        self.press(*text)

    def replace(self, place, text):
        self.click(place)
        self.press("Control+a", *text)


class _Chromium(Page):
    def __init__(self, page):
        self._page = page
        self.goto, self.close = page.goto, page.close

    def _evaluate(self, expression):
        with suppress(Error):  # the page is being left
            return self._page.evaluate(expression)

    def press(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)
            time.sleep(KEY_SECONDS)

    def pointer(self, *actions):
        clicks = 0
        for action in actions:
            clicks += action == "down"
            if isinstance(action, str):
                getattr(self._page.mouse, action)(click_count=max(1, clicks))
            else:
                self._page.mouse.move(*action)

    def screenshot(self, path):
        self._page.screenshot(path=path)


_CODES = {"Backspace": 3, "Tab": 4, "Enter": 6, "Shift": 8, "Control": 9, "Alt": 10, "Escape": 12}
_CODES |= {
    "End": 16,
    "ArrowLeft": 18,
    "ArrowUp": 19,
    "ArrowRight": 20,
    "ArrowDown": 21,
    "Delete": 23,
}


class _Firefox(Page):
    def __init__(self, call):
        self._call, self._id = call, call("browsingContext.create", type="tab")["context"]
        size = {"width": WIDTH, "height": HEIGHT}
        call("browsingContext.setViewport", context=self._id, viewport=size)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def close(self):
        self._call("browsingContext.close", context=self._id)

    def _evaluate(self, expression):
        target = {"context": self._id}
        reply = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        return reply.get("result", {}).get("value")

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._id, actions=[source])

    def press(self, *keys):
        actions = []
        for key in keys:
            names = key.split("+") if len(key) > 1 else [key]
            values = [chr(0xE000 + _CODES[name]) if name in _CODES else name for name in names]
            actions += [{"type": "keyDown", "value": value} for value in values]
            actions += [{"type": "keyUp", "value": value} for value in reversed(values)]
            actions.append({"type": "pause", "duration": round(1000 * KEY_SECONDS)})
        self._perform("key", actions)

    def pointer(self, *actions):
        def step(action):
            if isinstance(action, str):
                return {"type": f"pointer{action.title()}", "button": 0}
            return {"type": "pointerMove", "x": action[0], "y": action[1]}

        self._perform("pointer", [step(action) for action in actions])

    def screenshot(self, path):
        data = self._call("browsingContext.captureScreenshot", context=self._id)["data"]
        path.write_bytes(base64.b64decode(data))


@contextmanager
def chromium(_profile):
    """Gives a function that opens a tab."""
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=PROGRAMS["chromium"], args=flags)
        context = browser.new_context(viewport={"width": WIDTH, "height": HEIGHT})
        context.add_init_script(f"({_WATCH})()")
        yield lambda: _Chromium(context.new_page())
        browser.close()


@contextmanager
def firefox(profile):
    """Gives a function that opens a tab. Being driven turns Firefox's own requests off."""
    command = [PROGRAMS["firefox"], "--headless", "--no-remote", "--profile", str(profile)]
    with (profile / "log").open("w") as log:
        process = subprocess.Popen([*command, "--remote-debugging-port=0"], stdout=log, stderr=log)
    try:
        while not (found := re.search(r"ws://\S+(?=\s)", (profile / "log").read_text())):
            assert process.poll() is None, (profile / "log").read_text()
            time.sleep(0.1)
        with connect(
            f"{found[0]}/session",
            max_size=None,
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        ) as socket:

            def call(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                reply = json.loads(socket.recv(PATIENCE))
                if method == "script.evaluate" and reply["type"] == "error":
                    return {}  # the page is being left
                assert reply["type"] == "success", reply
                return reply["result"]

            call("session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}})
            call("script.addPreloadScript", functionDeclaration=_WATCH)
            yield lambda: _Firefox(call)
    finally:
        process.terminate()
        process.wait()
