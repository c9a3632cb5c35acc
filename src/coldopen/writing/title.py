"""A film's title, when the user gives none."""

import re
from pathlib import Path

from coldopen.analysis.film import Analysis
from coldopen.writing import prompts
from coldopen.writing.ask import ask
from coldopen.writing.filler import is_filler
from coldopen.writing.keyphrases import key_phrases
from coldopen.writing.narration import tidied
from coldopen.writing.salience import key_sentences
from coldopen.writing.words import content, numbers, word_count, words

# What cameras, encoders and editors put in names, and what follows it is no title either.
_TECHNICAL = re.compile(
    r"""(?:^|\s)(?:\d{3,4}[pi]\d*|\d+x\d+|[248]k|u?hd|hdr|[hx]\s?26[45]|hevc|prores|aac|bluray
    |web\s?(?:dl|rip)|dvdrip|\d+\s?fps|v\d+|final(?=$|\s(?:v?\d|cut|final|master|export))
    |(?:master|export|draft|edit|copy|render|proxy|compressed)(?=$|\s\d))(?:\s.*|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_GENERIC = """
img vid mvi dsc dscn mov gopr gopro dji pxl gh gx mvimg vts mp avi mkv video movie film clip
footage untitled sequence timeline project output out input in source src test sample temp tmp new
my screen recording screencast capture zoom meeting whatsapp obs at am pm audio track sound
subtitles subs captions transcript videoplayback download file media title part take reel rec
"""
_SMALL = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to"}


def title_of(analysis: Analysis) -> str:
    """The container's tag, else the tidied file name, else words from the film. May be empty."""
    tag = " ".join(((analysis.media and analysis.media.title) or "").split())
    if re.search(r"\.\w{3,4}$|_", tag):
        tag = from_name(Path(tag))
    if _reads_as_title(tag) and not re.search(r"https?:|www\.|created with|produced by", tag, re.I):
        return tag
    return from_name(analysis.path) or _written(analysis)


def from_name(path: Path) -> str:
    """The file's name as a title, or nothing if it does not read as one."""
    name = re.sub(r"\.[a-z]{2}(-\w+)?$|\s*\[[^]]*]|\s*\(\d{1,2}\)", "", path.stem)
    if " " not in name:
        name = re.sub(r"[.-]+", " ", name)
    name = " ".join(name.replace("_", " ").split())
    name = _TECHNICAL.sub("", re.sub(r"^\d{4}[ -]?\d\d[ -]?\d\d\b", "", name)).strip(" -–(")
    lone = word_count(name) == 1 and name.isascii() and not name.istitle()
    if lone or not _reads_as_title(name):
        return ""
    return _capitalised(name) if name.islower() else name


def _reads_as_title(name: str) -> bool:
    tokens = name.split()
    codes = [
        t for t in tokens if re.search(r"\d{5}|[a-zA-Z]\d{3}|\d[a-zA-Z]+\d|[a-z][A-Z]\w*[A-Z]", t)
    ]
    real = [w for w in words(name) if len(w) > 1 and w.isalpha()]
    return (
        not codes and bool({w.lower() for w in real} - set(_GENERIC.split())) and len(name) <= 120
    )


def _capitalised(text: str) -> str:
    return " ".join(
        word if index and word in _SMALL else word[0].upper() + word[1:]
        for index, word in enumerate(text.split())
    )


def _written(analysis: Analysis) -> str:
    language, sentences = analysis.transcript.language, analysis.transcript.sentences
    if not sentences or not language:
        return ""
    spoken = " ".join(sentence.text for sentence in sentences)
    if analysis.models.writer.writes(language):
        chosen = key_sentences(sentences, analysis.hearing.sentence_vectors, 3)
        notes = " ".join(" ".join(sentences[index].text.split()[:25]) for index in chosen)
        [reply] = ask(
            analysis.models.writer,
            analysis.cache,
            prompts.TITLE_ORDER,
            prompts.TITLE_EXAMPLES,
            [f"Notes: {notes}"],
            max_tokens=12,
        )
        title = tidied(reply).rstrip(".")
        grounded = content(title) <= content(spoken) and numbers(title) <= numbers(spoken)
        if grounded and content(title) and word_count(title) <= 7 and not is_filler(title):
            return _capitalised(title)
    phrases = key_phrases([spoken], language, 1)[0]
    return _capitalised(phrases[0]) if phrases else ""
