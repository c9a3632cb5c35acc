"""How names are spelt and spoken. A line of the file is `misheard, ... -> Name = spoken`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import regex

from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence, Word
from coldopen.store.files import read_text
from coldopen.text.timed_words import bare, pieces, text_of

_ARROW = re.compile(r"-+>|=>|→")
_SPOKEN_AS = re.compile(r"=|\t|:\s")
_EDGES = regex.compile(r"([^\p{L}\p{N}]*)(.*?)((?:['’]s)?[^\p{L}\p{M}\p{N}]*)", regex.DOTALL)
_MARKS = regex.compile(r"^([^\p{L}\p{N}]*).*?([^\p{L}\p{M}\p{N}]*)$")
_MOST_WORDS = 12


@dataclass
class Glossary:
    names: list[str] = field(default_factory=list)
    misheard: dict[str, str] = field(default_factory=dict)  # what a transcript has, to the name
    pronunciations: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._spellings = {_key(name): (name, False) for name in self.names}
        self._spellings |= {_key(wrong): (name, True) for wrong, name in self.misheard.items()}
        self._openings = {key[:size] for key in self._spellings for size in range(1, len(key) + 1)}

    @classmethod
    def read(cls, path: Path | str) -> "Glossary":
        path = Path(path)
        names, misheard, pronunciations = [], {}, {}
        for number, line in enumerate(read_text(path).splitlines(), 1):
            line = re.sub(r"(^|\s)#.*|^\s*[-*•]\s", "", line).strip()
            if not line:
                continue
            *wrong, entry = _ARROW.split(line)
            name, *spoken = (_unquoted(part) for part in _SPOKEN_AS.split(entry.strip(), 1))
            if len(wrong) > 1 or not _key(name) or "=" in "".join(wrong):
                raise InputError(
                    f"Line {number} of {path.name} should read `Name`, `Name = how to say it` "
                    "or `misheard -> Name`."
                )
            names.append(name)
            for form in filter(_key, re.split(r"[,;|]", "".join(wrong))):
                misheard[_unquoted(form)] = name
            if any(spoken):
                pronunciations[name] = spoken[0].lstrip("= ")
        return cls(names, misheard, pronunciations)

    def spell(self, text: str) -> str:
        """The text with each name as the glossary writes it."""
        texts = pieces(text)
        return "".join(new for _, _, new in self._spelt(texts)) + text[len(text.rstrip()) :]

    def spell_sentence(self, sentence: Sentence) -> Sentence:
        old = sentence.words
        words = tuple(
            Word(old[first].start, old[last - 1].end, text, old[first].confidence)
            for first, last, text in self._spelt([word.text for word in old])
        )
        return sentence if words == old else replace(sentence, text=text_of(words), words=words)

    def _spelt(self, texts: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Runs of words, each with its right spelling. The longest name wins."""
        first = 0
        while first < len(texts):
            found = first + 1, texts[first]
            for last in range(first + 1, min(first + _MOST_WORDS, len(texts)) + 1):
                match = _EDGES.fullmatch("".join(texts[first:last]))
                assert match is not None
                before, heard, after = match.groups()
                if _key(heard) not in self._openings or re.search(r"[,;?!]|\w\w\w\w\. ", heard):
                    break
                owned = re.match(r"['’]s", after)
                if owned and (name := self._name(heard + owned[0])):
                    found = last, before + name + after[2:]
                elif name := self._name(heard):
                    head, tail = _MARKS.findall(name)[0]  # as in .NET, C++, Jr. and Ferry®
                    marked = before.endswith(head) and after.startswith(tail)
                    # "C" is not C++, unless the glossary says that it was misheard.
                    if marked or _key(heard) != _key(name) or self._spellings[_key(heard)][1]:
                        found = last, before.removesuffix(head) + name + after.removeprefix(tail)
            yield first, *found
            first = found[0]

    def _name(self, heard: str) -> str | None:
        name, listed = self._spellings.get(_key(heard), (None, False))
        if name is None or listed:
            return name
        # "will", "we'll" and "us" are words of their own, whatever Will, Well and US may be.
        ordinary = " " not in name and name.isascii() and (name.istitle() or name.isupper())
        same_marks = re.sub(r"[\w .-]", "", heard) in re.sub(r"[\w .-]", "", name)
        return None if ordinary and (heard.islower() or not same_marks) else name


def _key(text: str) -> str:
    """The same for spellings that differ only in case, accents, spaces and hyphens."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", bare(text)))


def _unquoted(text: str) -> str:
    return " ".join(text.split()).strip('"“”')
