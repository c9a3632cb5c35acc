"""A film's title, when the user gives none."""

import re
from pathlib import Path

from coldopen.analysis.film import Analysis
from coldopen.story import prompts
from coldopen.story.cast import Cast
from coldopen.story.filler import is_filler
from coldopen.story.narration import tidied
from coldopen.story.salience import key_sentences
from coldopen.text.keyphrases import key_phrases
from coldopen.text.tokens import content, numbers, word_count, words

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
_FRAMING = content("story art secret journey world life rise guide exploring new era age future")
_SMALL = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to"}


def title_of(analysis: Analysis) -> str:
    return stated_title(analysis) or written_title(analysis)


def stated_title(analysis: Analysis) -> str:
    """The container's tag, else the tidied file name, else nothing."""
    tag = " ".join(((analysis.media and analysis.media.title) or "").split())
    if re.search(r"\.\w{3,4}$|_", tag):
        tag = from_name(Path(tag))
    if _reads_as_title(tag) and not re.search(r"https?:|www\.|created with|produced by", tag, re.I):
        return tag
    return from_name(analysis.path)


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


def title_requests(analysis: Analysis) -> list[str]:
    """What `written_title` will ask of the writer, if anything."""
    language, sentences = analysis.transcript.language, analysis.transcript.sentences
    if not (sentences and language and analysis.models.writer.writes(language)):
        return []
    chosen = key_sentences(sentences, analysis.hearing.sentence_vectors, 2)
    opening = next((i for i, s in enumerate(sentences) if not is_filler(s.text)), 0)
    notes = (" ".join(sentences[index].text.split()[:22]) for index in sorted({opening, *chosen}))
    return [prompts.TITLE + " ".join(notes)]


def written_title(analysis: Analysis) -> str:
    """A title made of the film's own words, or nothing if it has none."""
    language, sentences = analysis.transcript.language, analysis.transcript.sentences
    if not sentences:
        return ""
    spoken, cast = " ".join(sentence.text for sentence in sentences), Cast(sentences)
    for reply in prompts.replies(analysis, title_requests(analysis)):
        title = tidied(reply).rstrip(".")
        for part in (title, *(half.strip() for half in title.split(":"))):
            known = content(part) <= content(spoken) | _FRAMING and numbers(part) <= numbers(spoken)
            clear = content(part) and not cast.doubtful(part) and not is_filler(part)
            if known and clear and 2 <= word_count(part) <= 7:
                return _capitalised(part)
    phrases = [p for p in key_phrases([spoken], language, 5)[0] if not cast.doubtful(p)]
    best = next((phrase for phrase in phrases if word_count(phrase) > 1), None)
    title = best or next(iter(cast.leads + phrases), "")
    return _capitalised(title) if language == "en" else title[:1].upper() + title[1:]
