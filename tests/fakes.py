"""Models that are instant and deterministic, yet respond to their input as real ones would."""

import re
import zlib

import numpy as np

from coldopen.core.passages import InRun, Qualities
from coldopen.core.pictures import Box, Thing
from coldopen.core.transcript import Word
from coldopen.models.catalogue import Models
from coldopen.models.protocols import SPEECH_RATE, SPEECH_STEP, Speech
from coldopen.story import questions

STORY = (
    "The lighthouse at Skerry Point was built in 1887.",
    "Its first keeper was a young woman named Mara Holt.",
    "Every night she climbed two hundred steps to light the lamp.",
    "One winter a storm cut the island off for a month.",
    "I had never seen waves as high as those.",
    "The oil ran low and three ships were still at sea.",
    "She burned her own furniture to keep the light alive.",
    "Fishermen along the coast still tell the story.",
    "Today the tower is a museum full of brass and glass.",
    "Nobody knows what became of her diary.",
)
COLOURS = {
    "red": (255, 0, 0),
    "green": (0, 200, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "cyan": (0, 255, 255),
    "magenta": (255, 0, 255),
    "orange": (255, 140, 0),
    "white": (255, 255, 255),
    "grey": (128, 128, 128),
    "black": (0, 0, 0),
}
PATCHES = {"face": (224, 172, 138), "car": (40, 90, 150), "writing": (200, 160, 230)}
_COMMON = {"a", "an", "and", "are", "as", "at", "in", "is", "it", "of", "on", "the", "to", "was"}


def _words(text):
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _COMMON]


def _bag(text, size):
    slots = [zlib.crc32(word.encode()) % size for word in _words(text)] or [0]
    return np.bincount(slots, minlength=size)


def _unit(rows, size):
    rows = np.array(rows, np.float32).reshape(-1, size)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


class FakeDetector:
    """Anything louder than -40 dBFS is speech."""

    name = "fake-detector"

    def detect(self, sound):
        steps = np.pad(sound, (0, -len(sound) % SPEECH_STEP)).reshape(-1, SPEECH_STEP)
        return (np.sqrt((steps**2).mean(axis=1)) > 0.01).astype(np.float32)


class FakeTranscriber:
    """Hears the script's sentences in turn, and round again, wherever a window is not silent.

    Each burst of sound holds whole sentences, at about 0.4 s a word. The same window always gets
    the same words. `heard` counts the windows.
    """

    def __init__(self, script=STORY, language="en"):
        self.script, self.language = script, language
        self.name = f"fake-transcriber-{zlib.crc32(repr((script, language)).encode())}"
        self.heard = 0
        self._said = 0
        self._known = {}

    def languages(self, windows):
        return [{self.language: 1.0} for _ in windows]

    def transcribe(self, windows, language):
        self.heard += len(windows)
        return [self._hear(window) for window in windows]

    def _hear(self, window):
        key = zlib.crc32(window.tobytes())
        if key not in self._known:
            edges = np.flatnonzero(np.diff(FakeDetector().detect(window), prepend=0, append=0))
            bursts = np.minimum(edges * SPEECH_STEP, len(window)).reshape(-1, 2) / SPEECH_RATE
            self._known[key] = [word for burst in bursts.tolist() for word in self._fill(*burst)]
        return list(self._known[key])

    def _fill(self, start, end):
        if end - start < 0.3:
            return []
        texts = []
        for _ in range(max(1, round((end - start) / 4))):
            texts += self.script[self._said % len(self.script)].split()
            self._said += 1
        times = np.linspace(start, end, len(texts) + 1).tolist()
        return [Word(times[i], times[i + 1], f" {text}") for i, text in enumerate(texts)]


class FakeAligner:
    """Finds the words that it is given the times of, from the start of the sound."""

    def __init__(self, words=()):
        self.name = f"fake-aligner {words}"
        self.said = list(words)
        self.words = {word.text: word for word in reversed(words)}

    def align(self, sound, words):
        return [self.words.get(word) for word in words]

    def spell(self, sound):
        return self.said


class FakeSpeakerEncoder:
    """A voice is a pitch: tones from 1 kHz up are another speaker for each kilohertz."""

    name = "fake-speaker-encoder"

    def encode(self, sounds):
        starts = (sound[:SPEECH_RATE] for sound in sounds)
        pitches = [np.abs(np.fft.rfft(sound, SPEECH_RATE)).argmax() for sound in starts]
        return np.eye(9, dtype=np.float32)[np.array(pitches) // 1000]


class FakeEmbedder:
    """A picture is its share of each of `COLOURS`, and a text matches the colours it names."""

    name = "fake-embedder"
    side = 32
    _size = len(COLOURS) + 22

    def __init__(self):
        self.seen = 0

    def embed_images(self, images):
        self.seen += len(images)
        palette, rows = np.array(list(COLOURS.values())), []
        for image in images:
            nearest = np.abs(image.reshape(-1, 1, 3) - palette).sum(axis=2).argmin(axis=1)
            rows.append(np.bincount(nearest, minlength=self._size))
        return _unit(rows, self._size)

    def embed_texts(self, texts):
        rows = [
            [*(10 * (colour in _words(text)) for colour in COLOURS), *_bag(text, 22)]
            for text in texts
        ]
        return _unit(rows, self._size)


class FakeFinder:
    """A patch in one of `PATCHES`' colours is that thing. `searched` counts the pictures."""

    name = "fake-finder"

    def __init__(self):
        self.searched = 0

    def find(self, image):
        self.searched += 1
        return [Thing(kind, box) for kind in ("face", "car") for box in _patches(image, kind)]

    def faces(self, image):
        return _patches(image, "face")

    def lines(self, image):
        return _patches(image, "writing")

    def read(self, image, line):
        return ""


def _patches(image, kind):
    import cv2

    colour = np.array(PATCHES[kind])
    stats = cv2.connectedComponentsWithStats(cv2.inRange(image, colour - 12, colour + 12))[2][1:]
    size = np.tile(image.shape[1::-1], 2)
    boxes = [[x, y, x + w, y + h] / size for x, y, w, h, n in stats if n > max(200, 0.7 * w * h)]
    return sorted((Box(*box.tolist()) for box in boxes), key=lambda box: -box.area)


class FakeEncoder:
    """Sentences are alike when they share words."""

    name = "fake-encoder"

    def encode(self, texts):
        return _unit([_bag(text, 384) for text in texts], 384)


class FakeWriter:
    """Echoes the longest line of the last message, less any "Label:", or calls `reply(chat)`.

    Asked for a premise or a question, it makes one from the words that it was given.
    `chats` keeps everything that it was asked.
    """

    name = "fake-writer"

    def __init__(self, reply=None, languages=("en",)):
        self.reply = reply or self._echo
        self.languages = languages
        self.chats = []

    def writes(self, language):
        return language in self.languages

    def complete(self, chats, *, max_tokens, temperature=0.0, seed=0, one_line=False):
        self.chats += chats
        replies = [self.reply(chat).strip() for chat in chats]
        return [reply.partition("\n")[0] if one_line else reply for reply in replies]

    @staticmethod
    def _echo(chat):
        asked = chat[-1]["content"]
        if questions.REQUEST in asked:
            return _notes(asked)
        if "the question that they raise" in chat[0]["content"]:
            return f"What about the {' and '.join(sorted(_words(asked), key=len)[-2:])}?"
        line = max(chat[-1]["content"].split("\n"), key=len)
        return re.sub(r"^(\w+( \w+)?:|\d+\.|-)\s+", "", line)


def _notes(excerpts):
    """A premise made of the film's first words."""
    opening = excerpts.partition("It opens:\n")[2].partition("\n")[0]
    first, second, *_ = [*re.split(r"(?<=[.!?]) ", opening), ""]
    subject = " ".join(_words(first)[:2])
    return (
        f"Kind: documentary\nPeople: None\nSubject: This is the story of {subject}.\n"
        f"Problem: But {second[:1].lower()}{second[1:]}\nPromise: Ahead lies {subject}.\n"
        f"Question: What became of {subject}?\n"
        f"Title: {subject.title()}"
    )


class FakeScorer:
    """Knows a few marked words. Everything else is a clear, plain fact of middling grip."""

    name = "fake-scorer"

    def score(self, texts):
        return [self._score(text) for text in texts]

    @staticmethod
    def _score(text):
        said = set(_words(text))
        roles = dict.fromkeys(Qualities._fields[4:12], 0.0)
        role = next((role for role, marks in _ROLE_WORDS.items() if said & marks), "detail")
        roles["question" if text.endswith("?") and role == "detail" else role] = 1.0
        leans_back = _words(text)[:1] in (["it"], ["he"], ["she"], ["they"], ["that"])
        return Qualities(
            clear=0.05 if leans_back else 0.9,
            baffling=0.9 if leans_back else 0.02,
            lands=0.95,
            grip=0.5 + 0.2 * (role == "problem") + zlib.crc32(text.encode()) % 100 / 1000,
            **roles,
            fact=0.05 if said & {"i", "we", "my", "our", "you"} else 0.95,
            misleading=0.0,
        )


class FakeRunScorer:
    """Only a line that opens a run or has a mark can lean on something unheard."""

    name = "fake-run-scorer"

    def score(self, runs):
        return [[self._score(text, place) for place, text in enumerate(run)] for run in runs]

    @staticmethod
    def _score(text, place):
        alone = FakeScorer._score(text.lstrip("-*/# "))
        goes_on = place and text[0] not in "*/#"
        clear, baffling = (0.95, 0.01) if goes_on else (alone.clear, alone.baffling)
        return InRun(clear, baffling, 0.95, 0.05 if text.endswith("?") else 0.3, alone.grip)


_ROLE_WORDS = {
    "sponsor": {"sponsored", "brightsock"},
    "chatter": {"hello", "welcome", "thanks", "subscribe"},
    "problem": {"storms", "gale", "dangerous", "low"},
    "verdict": {"collapsed"},
}


class FakeJudge:
    """Support is the square of the share of the statement's words that the evidence has."""

    name = "fake-judge"

    def support(self, pairs):
        shares = [
            np.mean([word in _words(evidence) for word in _words(statement)] or [0])
            for evidence, statement in pairs
        ]
        return np.array(shares, np.float32) ** 2


class FakeVoice:
    """A tone that lasts `SECONDS_PER_WORD` for each word. `spoken` keeps the texts."""

    SECONDS_PER_WORD = 0.36
    RATE = 22_050

    def __init__(self, name="fake-voice", language="en", pitch=220):
        self.name, self.language, self.pitch = name, language, pitch
        self.spoken = []

    def speak(self, text):
        self.spoken.append(text)
        times = np.arange(round(len(text.split()) * self.SECONDS_PER_WORD * self.RATE)) / self.RATE
        return Speech((0.3 * np.sin(2 * np.pi * self.pitch * times)).astype(np.float32), self.RATE)


class _FakeModels(Models):
    def _make_voice(self, name):
        return FakeVoice(f"fake-{name}", language=name[:2] if name[2:3] == "_" else "en")


def fake_models(script=STORY, language="en"):
    models = _FakeModels(device="cpu")
    models.detector = FakeDetector()
    models.transcriber = models.careful_transcriber = FakeTranscriber(script, language)
    models.aligner = FakeAligner()
    models.speaker_encoder = FakeSpeakerEncoder()
    models.embedder = FakeEmbedder()
    models.thing_finder = models.writing_finder = FakeFinder()
    models.english_encoder = models.multilingual_encoder = FakeEncoder()
    models.writer = FakeWriter()
    models.judge = models.careful_judge = FakeJudge()
    models.english_scorer = models.multilingual_scorer = FakeScorer()
    models.english_run_scorer = models.multilingual_run_scorer = FakeRunScorer()
    return models
