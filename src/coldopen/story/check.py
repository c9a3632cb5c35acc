"""The one check of written words against the film."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.core.passages import Qualities
from coldopen.core.pictures import Floats
from coldopen.core.transcript import Sentence
from coldopen.models.protocols import Judge
from coldopen.story.moments import Material, attributed, qualities_of
from coldopen.text.keyphrases import stop_words, terms
from coldopen.text.sentences import is_question
from coldopen.text.tokens import FUNCTION_WORDS, names, numbers, plain, spoken_years, stem, words

MOST_EVIDENCE = 3  # sentences
FOLLOWS = 0.8  # the judge's probability from which a statement counts as following
_CAPITALISES_NOUNS = ("de", "lb")
# A writer guesses these from a name. In its other languages they stand for things as well.
_PRONOUNS = {"en": ({"he", "him", "his", "himself"}, {"she", "her", "hers", "herself"})}


@dataclass(frozen=True, eq=False)
class Line:
    """Written words, with what the check found."""

    text: str
    source: int
    evidence: tuple[Sentence, ...]
    invented: tuple[str, ...]  # names, numbers and pronouns that the evidence lacks
    foreign: tuple[str, ...]  # the stems of its words that nobody says in the film
    support: float  # the probability that it follows from its evidence; 0.5 where none can tell
    nearest: float  # the likeness of the film's sentence that is most like it
    qualities: Qualities
    vector: Floats

    @property
    def follows(self) -> bool:
        """The test for a stated fact. A line that sums a whole film up seldom meets it."""
        return not self.invented and self.support >= FOLLOWS


def check(
    material: Material,
    texts: Sequence[str],
    among: Sequence[Sequence[Sentence]] | None = None,
    *,
    known: str = "",
    headings: bool = False,
) -> list[Line]:
    """Find each text's evidence, and weigh the text against it.

    `among` has, for each text, the sentences that it may cite; the default is the whole film.
    `known` holds words that need no evidence, such as the film's title. Capitals in `headings`
    are not taken for names.
    """
    if not texts:
        return []
    language, vectors = material.language, material.encode(texts)
    told = [
        s for s, filler in zip(material.sentences, material.sponsored, strict=True) if filler < 0.5
    ]
    pools = [told] * len(texts) if among is None else among
    rows = dict(zip(material.sentences, material.vectors, strict=True))
    if unknown := list({sentence for pool in pools for sentence in pool} - rows.keys()):
        rows.update(zip(unknown, material.encode([s.text for s in unknown]), strict=True))
    said = {s: _words_of(attributed(s), language) for s in {s for pool in pools for s in pool}}
    cited = [
        _cited(text, language, {s: (said[s], float(rows[s] @ vector)) for s in pool})
        for text, vector, pool in zip(texts, vectors, pools, strict=True)
    ]
    grounds = [" ".join(map(attributed, sentences)) for sentences in cited]
    judged = [i for i, text in enumerate(texts) if language == "en" and not is_question(text)]
    judge = material.tools.models.judge
    support = np.full(len(texts), 0.5)
    if judged and not headings:
        support[judged] = judge.support([(grounds[i], texts[i]) for i in judged])
    besides = " ".join([known, *map(attributed, unknown)])
    vocabulary = material.vocabulary | set(terms(besides, language))
    return [
        Line(
            text,
            material.source,
            cited[index],
            tuple(invented(text, f"{grounds[index]} {known}", language, vocabulary, headings)),
            tuple(term for term in terms(text, language) if term not in vocabulary),
            float(support[index]),
            float((material.vectors @ vectors[index]).max()) if material.sentences else 0.0,
            qualities,
            vectors[index],
        )
        for index, (text, qualities) in enumerate(
            zip(texts, qualities_of(material, texts), strict=True)
        )
    ]


def check_widely(
    material: Material, texts: Sequence[str], heard: Sequence[Sentence], *, known: str
) -> list[Line]:
    """Evidence is in the better transcriber's words: those `heard`, or others for a name."""
    lines = {x.text: x for x in check(material, texts, [heard] * len(texts), known=known)}
    lacking = [text for text, line in lines.items() if line.invented]
    found = [line for line in check(material, lacking, known=known) if not line.invented]
    cited = list(dict.fromkeys(sentence for line in found for sentence in line.evidence))
    again = dict(zip(cited, material.analysis.hearing.verified(cited), strict=True))
    among = [[again[sentence] for sentence in line.evidence] for line in found]
    lines |= {x.text: x for x in check(material, [x.text for x in found], among, known=known)}
    return [lines[text] for text in texts]


def supported(text: str, evidence: str, judge: Judge, known: str = "") -> bool:
    """Whether an English statement follows from this evidence, where no film is at hand."""
    if invented(text, f"{evidence} {known}", "en", set(terms(f"{evidence} {known}", "en"))):
        return False
    return bool(judge.support([(evidence, text)])[0] >= FOLLOWS)


def invented(
    text: str, evidence: str, language: str | None, vocabulary: set[str], heading: bool = False
) -> list[str]:
    """The text's names, numbers and words for a person's sex that the evidence lacks.

    An opening word has a capital either way: it passes if it is common or in the `vocabulary`.
    """
    figures = sorted(numbers(text) - numbers(evidence) - spoken_years(evidence))
    if heading or language in _CAPITALISES_NOUNS:
        return figures
    given = {stem(word, language) for word in words(evidence)}
    strangers = [name for name in names(text) if stem(name, language) not in given]
    for first in words(text)[:1]:
        common = plain(first) in stop_words(language) | FUNCTION_WORDS or numbers(first)
        if not common and stem(first, language) not in given | vocabulary:
            strangers.append(first)
    for pronouns in _PRONOUNS.get(language or "", ()):
        if not pronouns & set(map(plain, words(evidence))):
            strangers += [word for word in words(text) if plain(word) in pronouns]
    return [*dict.fromkeys(strangers), *figures]


def tidied(reply: str) -> str:
    """The writer's reply without the label, quotation marks or emphasis around it."""
    text = re.sub(r"[*`]|(?<![^\W_])[_#]+|_+(?![^\W_])", "", " ".join(reply.split()))
    text = re.sub(r"^(narrator|title|question|answer|line)\s*:\s*", "", text, flags=re.IGNORECASE)
    quoted = re.fullmatch(r"[\"“„«]([^\"“”«»]*)[\"”“»]?(\.?)", text)
    return (quoted[1].strip() + quoted[2]).replace("..", ".") if quoted else text


def _words_of(text: str, language: str | None) -> set[str]:
    return {stem(word, language) for word in words(text)} | numbers(text) | spoken_years(text)


def _cited(
    text: str, language: str | None, pool: dict[Sentence, tuple[set[str], float]]
) -> tuple[Sentence, ...]:
    """The few sentences that cover the text's names and numbers first, and then its other words.

    The pool gives each sentence's stems, and its likeness to the text.
    """
    exact = {stem(name, language) for name in names(text)} | numbers(text)
    wanted = set(terms(text, language)) | exact
    chosen: list[Sentence] = []

    def gain(sentence: Sentence) -> float:
        stems, likeness = pool[sentence]
        return 3 * len(stems & wanted & exact) + len(stems & wanted) + 4 * likeness

    while len(chosen) < MOST_EVIDENCE and (wanted or not chosen):
        rest = [s for s in pool if s not in chosen and (not chosen or pool[s][0] & wanted)]
        if not rest:
            break
        chosen.append(max(rest, key=gain))
        wanted -= pool[chosen[-1]][0]
    return tuple(sorted(chosen, key=lambda sentence: sentence.start))
