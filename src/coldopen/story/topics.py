"""What a chapter is about: the writer's name for each of its passages, checked against that one."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from coldopen.core.transcript import Sentence
from coldopen.story.check import Line, check, invented
from coldopen.story.headings import is_fit, within_a_sentence
from coldopen.story.labels import labels
from coldopen.story.moments import Material, attributed
from coldopen.story.notes import Notes, passage_text
from coldopen.text.keyphrases import terms
from coldopen.text.sentences import is_question
from coldopen.text.tokens import names, plain, stem, word_count, words

_MOST_WORDS, _USUAL_WORDS = 12, 7
_THROUGHOUT = 5  # times that a film says a word which any of its chapters may take for granted
_MARKS = 2  # words of a heading that count towards setting it apart
_ABOUT = 0.8  # the judge's probability from which a passage is about a topic
_SAME = 0.85  # the likeness from which two topics are one
_FIRST_PERSON = frozenset({"i", "me", "my", "we", "our"})  # only a quotation may speak so


class ChapterWords:
    """The words of one chapter, beside those of its film."""

    def __init__(self, material: Material, notes: Notes, in_film: Counter[str]) -> None:
        self._language, self._in_film = material.language, in_film
        self._own = _counted(material.sentences[notes.rows.start : notes.rows.stop], self._language)
        self._said = {*self._own, *_counted(notes.sentences, self._language)}
        self._said |= {term for term, times in in_film.items() if times >= _THROUGHOUT}

    def unsaid(self, text: str) -> set[str]:
        """The text's content words that the chapter lacks."""
        return set(terms(text, self._language)) - self._said

    def misplaces_a_name(self, text: str) -> bool:
        """Whether an English heading in sentence case has a name that the chapter lacks."""
        later = [name for name in names(text) if not text.startswith(name)]
        return self._language == "en" and bool(self.unsaid(" ".join(later)))

    def granted(self, text: str) -> str:
        """A sentence with those of its names that recur in the film, and a passage may omit."""
        usual = [
            x for x in names(f"A {text}") if self._in_film[stem(x, self._language)] >= _THROUGHOUT
        ]
        return f"We are talking about {' '.join(usual)}." if usual else ""

    def marks(self, text: str) -> float:
        """From 0 to 1: how far the text has words that this chapter repeats and others avoid."""
        usual = self._own.total() / max(1, self._in_film.total())
        shares = [
            max(0, times / self._in_film[term] - usual) * times / (times + 1)
            for term in set(terms(text, self._language))
            if (times := self._own[term])
        ]
        return sum(sorted(shares)[-_MARKS:]) / _MARKS


def chapter_words(material: Material, notes: Sequence[Notes]) -> list[ChapterWords]:
    in_film = _counted(material.sentences, material.language)
    return [ChapterWords(material, each, in_film) for each in notes]


def is_personal(text: str) -> bool:
    """Whether an English text says "I" or "we"."""
    return not _FIRST_PERSON.isdisjoint(map(plain, words(text)))


def checked_topics(
    material: Material,
    notes: Notes,
    drafts: Sequence[Sequence[str]],
    said: ChapterWords,
    judged: bool,
) -> list[Line]:
    """In order, the best sound draft for each passage, unless an earlier topic says the same.

    If `judged`, and in English, the careful judge must find that the passage is about it.
    """
    topics: list[Line] = []
    for passage, texts in zip(notes.passages, drafts, strict=False):
        lines = _ranked(
            material, passage, within_a_sentence(material, texts), said, notes.as_text()
        )
        fresh = (line for line in lines if not repeats(line, topics, material.language))
        if judged and material.language == "en":
            fresh = (x for x in fresh if _is_about(material, passage, x.text, said.granted(x.text)))
        topics += list(islice(fresh, 1))
    return topics


def _is_about(material: Material, passage: Sequence[Sentence], topic: str, granted: str) -> bool:
    judge, cache = material.tools.models.careful_judge, material.tools.cache
    pair = f"{granted} {passage_text(passage)}".strip(), f"This is about {topic}."
    key = ("about", judge.name, *pair)
    return bool(cache.arrays(key, lambda: {"rows": judge.support([pair])})["rows"][0] >= _ABOUT)


def repeats(line: Line, others: Sequence[Line], language: str | None) -> bool:
    own = set(terms(line.text, language))
    return any(
        line.vector @ other.vector >= _SAME or own.issubset(terms(other.text, language))
        for other in others
    )


def _ranked(
    material: Material,
    passage: Sequence[Sentence],
    texts: Sequence[str],
    said: ChapterWords,
    known: str,
) -> list[Line]:
    if not texts:
        return []
    language = material.language
    here = set(_counted(passage, language))
    lines = check(material, texts, [passage] * len(texts), headings=True)
    drafted = Counter(term for text in texts for term in set(terms(text, language)))
    [subject] = material.encode([" ".join(sentence.text for sentence in passage)])

    def is_sound(line: Line) -> bool:
        own, text = set(terms(line.text, language)), line.text
        # A topic is no sentence, so its first word is not let off as a sentence's would be.
        strangers = invented(f"A {text}", f"a {known} {said.granted(text)}", language, set())
        if strangers or (language == "en" and is_personal(text)):
            return False
        fits = is_fit(text) and word_count(text) <= _MOST_WORDS and not is_question(text)
        added = said.unsaid(text)  # such as "failures": safe only if drafts agree on it
        agreed = all(drafted[term] > 1 for term in added)
        return fits and agreed and bool(own & here) and 2 * len(added) <= len(own)

    def merit(line: Line) -> float:
        """In units of likeness."""
        merits = {
            "fits its passage": float(line.vector @ subject),
            "would not fit any passage": -0.4 * float(line.vector @ material.theme),
            "other drafts agree": 0.5 * float(np.mean([x.vector @ line.vector for x in lines])),
            "sets the chapter apart": 0.2 * said.marks(line.text),
            "is in the passage's words": -0.05 * len(set(terms(line.text, language)) - here),
            "is short": -0.03 * max(0, word_count(line.text) - _USUAL_WORDS),
            "is one thing": -0.08 * has_parts(line.text, language),
        }
        return sum(merits.values())

    return sorted(filter(is_sound, lines), key=merit, reverse=True)


def has_parts(text: str, language: str | None) -> bool:
    return labels(language).joint in text or "," in text


def _counted(sentences: Sequence[Sentence], language: str | None) -> Counter[str]:
    return Counter(terms(" ".join(map(attributed, sentences)), language))
