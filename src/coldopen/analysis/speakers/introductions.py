"""Names that speakers give themselves. A wrong name is worse than none, so doubt gives none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript, is_numbered
from coldopen.text.timed_words import bare

_WORD = r"(?!I\b)\p{Lu}(?:[\p{L}\p{M}-]|['’](?=\p{Lu}))*\p{Ll}"
_PARTICLE = r"(?:(?:van|von|de|der|den|del|da|di|du|la|le|bin|al|\p{Lu}\.) ){0,2}"
_NAME = rf"(?P<name>(?:(?:Dr|Mrs?|Ms|Prof)\. )?{_WORD}(?: {_PARTICLE}{_WORD}){{0,3}})(?![\w'’-])"
# The words open a clause of the speaker's own: not a quotation, a condition or a report.
_OPENING = r"(?:^|, |\b(?i:and|so|well|hi|hello|hey|um|uh) )"
_MY_NAME_IS = regex.compile(
    rf"{_OPENING}(?i:my name(?: is|['’]s)|me llamo|mi nombre es|je m['’]appelle|mein name ist"
    rf"|ich hei(?:ß|ss)e|mi chiamo|(?:o )?meu nome é|mijn naam is|nama saya|меня зовут),? {_NAME}"
)
_I_AM = regex.compile(
    rf"{_OPENING}I(?:['’]m| am) (?P<host>your (?:co-?)?host,? )?{_NAME}"
    r"(?=[.,!]|$| (?:and|with|from|for)\b)"
)
_GREETING = regex.compile(
    r"\b(?:hi|hello|hey|welcome|good (?:morning|afternoon|evening))\b", regex.I
)
_REPORT = regex.compile(
    r"""["“«]|\b(?:sa(?:id|ys?|ying)|go(?:es)?|like|told|if|imagine)\b""", regex.I
)
_PEOPLE = regex.compile(r"(?:ican|[ai]an|ish|ese|olic|ist)$")  # "I'm South African."
_LONGEST_LEAD_IN = 20  # words; deeper in a sentence, it is part of a story
_AT_EITHER_END = 3  # sentences of a speaker, among which "I'm Ada Okafor" needs no greeting


@dataclass(frozen=True)
class Introduction:
    speaker: str  # such as "Speaker 1"
    name: str
    span: Span  # where it is said


def introductions(transcript: Transcript) -> list[Introduction]:
    """One for each unnamed speaker who clearly gives a name, and never gives another."""
    said: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in transcript.sentences:
        if sentence.speaker and is_numbered(sentence.speaker):
            said[sentence.speaker].append(sentence)
    found = []
    for speaker, sentences in said.items():
        if given := list(names_given(sentences)):
            name, span = max(given, key=lambda each: len(each[0].split()))
            if all(bare(other.split()[0]) in bare(name) for other, _ in given):
                found.append(Introduction(speaker, name, span))
    return found


def names_given(sentences: Sequence[Sentence]) -> Iterator[tuple[str, Span]]:
    """Each name that the speaker of these sentences gives as their own, and where."""
    for index, sentence in enumerate(sentences):
        match = _MY_NAME_IS.search(sentence.text) or _I_AM.search(sentence.text)
        lead_in = sentence.text[: match.start("name")] if match else ""
        if not match or _REPORT.search(lead_in) or len(lead_in.split()) > _LONGEST_LEAD_IN:
            continue
        name = match["name"]
        if match.re is _I_AM and not match["host"]:
            before = (sentences[index - 1].text if index else "") + " " + sentence.text
            at_an_end = min(index, len(sentences) - 1 - index) < _AT_EITHER_END
            is_clear = _GREETING.search(before.partition(name)[0]) or (at_an_end and " " in name)
            if not is_clear or _PEOPLE.search(name) or sentence.text.endswith("?"):
                continue
        yield name, sentence.span
