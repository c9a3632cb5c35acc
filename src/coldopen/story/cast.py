"""Who and what a film keeps naming."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from coldopen.core.transcript import Sentence
from coldopen.story.style import is_question
from coldopen.text.tokens import FUNCTION_WORDS, content, names, plain, words

_PART = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:-[A-ZÀ-Þ][a-zß-ÿ]+)?"
_RUN = re.compile(rf"\b{_PART}(?: {_PART})*\b")
_HE_OR_SHE = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
_LEADS = 3
_SURE, _SURE_OF_NAME = 0.62, 0.72  # the confidence under which a word is in doubt
_OFTEN = 4  # mentions


class Cast:
    """Only the `citable` sentences may be given as evidence for a name."""

    def __init__(self, sentences: Sequence[Sentence], citable: Sequence[Sentence] = ()) -> None:
        self._citable = citable
        self._sentences = sentences
        self._mentions = Counter(plain(name) for s in sentences for name in names(s.text))
        self._heard: dict[str, list[float]] = defaultdict(list)
        for word in (word for sentence in sentences for word in sentence.words):
            for stem in content(word.text):
                self._heard[stem].append(word.confidence)
        self._leads = {name for name, n in self._mentions.most_common(_LEADS) if n >= _OFTEN}
        self._in_full: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for run in _RUN.findall(sentence.text):
                parts = [part for part in run.split() if part.lower() not in FUNCTION_WORDS]
                if len(parts) == 2:
                    for part in parts:
                        self._in_full[part][" ".join(parts)] += 1

    def features_a_lead(self, text: str) -> bool:
        return any(plain(word) in self._leads for word in words(text))

    def doubtful(self, text: str) -> set[str]:
        """The stems of the text's rare words that the transcriber was not sure of."""
        exact = content(" ".join([*names(text), *re.findall(r"\d+", text)]))
        return {
            stem
            for stem in content(text)
            if 0 < len(heard := self._heard.get(stem, ())) < _OFTEN
            and fmean(heard) < (_SURE_OF_NAME if stem in exact else _SURE)
        }

    @property
    def leads(self) -> list[str]:
        """The most named, first, as the film spells them."""
        spelt = Counter(name for s in self._sentences for name in names(s.text))
        return [name for name, _ in spelt.most_common() if name.casefold() in self._leads]

    def extras(self, text: str) -> int:
        """How many names the text has that the film hardly returns to."""
        return len({name for name in names(text) if self._mentions[plain(name)] < _OFTEN - 1})

    def introduced(self, text: str, said: str) -> tuple[str, Sentence] | None:
        """The text with a person's name in full, and a sentence that gives it.

        None unless the text has half of a name that has not been `said` whole, and can mean only
        one person.
        """
        for match in _RUN.finditer(text):
            parts = [part for part in match[0].split() if part.lower() not in FUNCTION_WORDS]
            forms = self._in_full.get(parts[0]) if len(parts) == 1 else None
            if not forms:
                continue
            [(full, count)] = forms.most_common(1)
            fresh = count >= 0.75 * forms.total() and full not in said + text
            if fresh and self._is_person(parts[0]) and (witness := self._witness(full)):
                whole = match[0].replace(parts[0], full)
                return text[: match.start()] + whole + text[match.end() :], witness
        return None

    def witnesses(self, text: str, known: str) -> list[Sentence]:
        """Sentences that give the text's people in full, where `known` has half of the name."""
        wanted = [
            full
            for part in dict.fromkeys(re.findall(_PART, known))
            for full in self._in_full.get(part, ())
            if full in text and full not in known and self._is_person(part)
        ]
        return list(filter(None, map(self._witness, wanted)))

    def _witness(self, name: str) -> Sentence | None:
        giving = (sentence for sentence in self._citable if name in sentence.text)
        return min(giving, key=lambda s: (is_question(s.text), len(s.text)), default=None)

    def _is_person(self, name: str) -> bool:
        """People are followed by "he" or "she", and do not come after "the"."""
        named = re.compile(rf"\b([Tt]he )?{re.escape(name)}\b")
        found = [(i, m) for i, s in enumerate(self._sentences) if (m := named.search(s.text))]
        personal = sum(
            any(_HE_OR_SHE.search(s.text) for s in self._sentences[i : i + 2]) for i, _ in found
        )
        articles = sum(bool(match[1]) for _, match in found)
        return personal >= max(2, 0.25 * len(found)) and articles <= 0.05 * len(found)
