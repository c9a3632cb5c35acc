"""What captions for the deaf describe and nobody says: sounds, manner and songs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coldopen.analysis.subtitles.cues import Cue
from coldopen.text.sentences import ends_sentence

SOUND = re.compile(
    r"\b(laugh|chuckl|applau|music|sigh|cough|gasp|cheer|inaudible|indistinct|cross-?talk|clears)",
    re.IGNORECASE,
)
_BRACKETED = re.compile(
    r"\[([^\[\]]{0,300})\]|[(（]([^()（）]{0,300})[)）]|【([^【】]{0,100})】"
    r"|(?<!\S)\*([^\W\d][^*]{0,60})\*(?!\S)"
)
_DOUBT = re.compile(r"\[\?+\]")  # a transcriber's
_SONG = re.compile(r"[♪♫♬][^♪♫♬]{0,500}[♪♫♬]*")
# Teletext has no note, so "#" stands for one.
_TELETEXT_SONG = re.compile(r"^(?:- ?)?[#¶] [^#¶]{0,500}(?:[#¶]$|\Z)", re.MULTILINE)
_TELETEXT_SONG_END = re.compile(r"\s[#¶]$")
_NOTATION = re.compile(r"""[=+^<>]|^["'].*["']$|^(?!.*[^\W\d_]{2})(?!\d+:\d\d).*[^\W_]""")
_CONTEXT = 100  # letters on each side of a bracket that say what it is
_LONGEST_ACRONYM = 5  # letters
_LONGEST_SOUND = 4  # words, inside a spoken sentence
_PERSONAL = re.compile(r"\b(I|ME|MY|WE|US|YOU|YOUR|NO|YES|OK)\b")


def is_in_capitals(cues: list[Cue]) -> bool:
    """Whether the speech itself is in capitals, so that capitals set nothing apart."""
    lines = [line.text.rpartition(": ")[2] for cue in cues for line in cue.lines]
    lines = [_BRACKETED.sub("", line) for line in lines]
    return sum(map(str.isupper, lines)) > 2 * sum(line != line.upper() for line in lines)


def without_descriptions(cues: list[Cue]) -> list[Cue]:
    """The cues with the same lines, of which some may now be empty."""
    has_teletext_songs = any(_TELETEXT_SONG_END.search(cue.text) for cue in cues)
    return [_without_marked(cue, has_teletext_songs) for cue in cues]


def without_sound_lines(cues: list[Cue]) -> Iterator[Cue]:
    """Without lines such as "DOOR SLAMS": capitals and no stop, among sentences that have both
    small letters and stops."""
    texts = [line.text for cue in cues for line in cue.lines]
    is_punctuated = sum(map(ends_sentence, texts)) * 4 >= len(cues)
    if is_in_capitals(cues) or not is_punctuated:
        yield from cues
        return
    after_sentence, place = True, 0
    for cue in cues:
        kept = []
        for line in cue.lines:
            place += 1
            following = texts[place] if place < len(texts) else ""
            stands_apart = after_sentence and not following[:1].islower() and not line.speaker
            if not (stands_apart and _is_sound_line(line.text)):
                kept.append(line)
                after_sentence = ends_sentence(line.text)
        if kept:
            yield replace(cue, lines=tuple(kept))


def _is_sound_line(text: str) -> bool:
    words_only = text.isupper() and text[-1].isalpha() and not any(map(str.isdigit, text))
    return words_only and len(text) >= _LONGEST_ACRONYM and not _PERSONAL.search(text)


def _without_marked(cue: Cue, has_teletext_songs: bool) -> Cue:
    def blank(match: re.Match[str]) -> str:
        return " " + "\n" * match[0].count("\n")

    text = _SONG.sub(blank, _DOUBT.sub("", "\n".join(line.text for line in cue.lines)))
    if has_teletext_songs:
        text = _TELETEXT_SONG.sub(blank, text)
        if _TELETEXT_SONG_END.search(text):  # the song began in an earlier cue
            text = "\n" * text.count("\n")
    text = _BRACKETED.sub(lambda match: blank(match) if _describes(match) else match[0], text)
    texts = (re.sub(r" (?=[.,](?: |$))", "", " ".join(line.split())) for line in text.split("\n"))
    lines = (
        old.saying(new if new == old.text else new.lstrip(":., "))
        for old, new in zip(cue.lines, texts, strict=True)
    )
    return replace(cue, lines=tuple(lines))


def _describes(match: re.Match[str]) -> bool:
    """Whether what is in these brackets is a description, by where it stands."""
    inside, is_round = match[match.lastindex or 0].strip(), match[0][0] in "(（*"
    before = _BRACKETED.sub(
        lambda m: m[0] if _is_attached(m) else "",
        match.string[max(0, match.start() - _CONTEXT) : match.start()],
    )
    before = before.rpartition("\n")[2].strip(" ->–—")
    after = (
        _BRACKETED.sub("", match.string[match.end() : match.end() + _CONTEXT])
        .partition("\n")[0]
        .strip()
    )
    is_sound = len(inside.split()) <= _LONGEST_SOUND and SOUND.search(inside) is not None
    if _is_attached(match):
        return is_sound and not is_round  # "well[laughs]", but "play(music)"
    if not before and not after:
        return not (is_round and ends_sentence(inside) and len(inside.split()) > _LONGEST_SOUND)
    if _NOTATION.search(inside) or not inside:
        return False
    if not is_round or is_sound:
        return True
    between_sentences = not before or ends_sentence(before) or before.endswith(":")
    if between_sentences and not after[:1].islower():
        return not ends_sentence(inside)
    shouted = inside.isupper() and not (before + after).isupper()
    return shouted and len(inside) > _LONGEST_ACRONYM and not any(map(str.isdigit, inside))


def _is_attached(match: re.Match[str]) -> bool:
    """Whether the brackets are part of a term, as in a[0][i] and =SUM(A1)."""
    return match[0][0] in "[(" and bool(
        re.search(
            r"[A-Za-z0-9_=](?:\[[^\[\]]*\]|\([^()]*\))*$",
            match.string[max(0, match.start() - _CONTEXT) : match.start()],
        )
    )
