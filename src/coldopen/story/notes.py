"""The few words that stand for a stretch of a film, since the writer reads slowly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence
from coldopen.models.protocols import SentenceEncoder
from coldopen.story.filler import filler_in
from coldopen.story.salience import standardised
from coldopen.story.style import clarity, is_question, without_opener
from coldopen.text.keyphrases import key_phrases, terms
from coldopen.text.tokens import word_count

_LONGEST = 32  # words of a sentence that the writer is shown
_PHRASES, _TRIED = 5, 12
_RANK = 0.7  # how much a phrase's first ranking counts against its meaning
_OPENING = 25.0  # seconds in which a chapter tends to announce its subject


@dataclass(frozen=True, eq=False)
class Notes:
    said: tuple[Sentence, ...]  # all that is said in the stretch
    ranked: tuple[Sentence, ...]  # the most telling of it, best first, without filler
    phrases: tuple[str, ...]  # what sets it apart from the rest of the film, best first

    def chosen(self, words: int) -> list[Sentence]:
        """The best sentences that come to about this many words, in the order said."""
        chosen: list[Sentence] = []
        for sentence in self.ranked:
            length = min(word_count(sentence.text), _LONGEST)
            if chosen and length > words + 8:
                break
            chosen.append(sentence)
            words -= length
        return sorted(chosen, key=lambda sentence: sentence.start)

    def text(self, words: int) -> str:
        said = (without_opener(sentence.text).split() for sentence in self.chosen(words))
        lines = " ".join(" ".join(line[:_LONGEST])[: 10 * _LONGEST] for line in said)
        return f"Keywords: {', '.join(self.phrases)}\nSpeech: {lines}"


def _ranked(
    said: Sequence[Sentence], vectors: Floats, phrases: Sequence[str], language: str | None
) -> tuple[Sentence, ...]:
    """Unlike sentences that are central, name the key phrases or announce the subject."""
    if not said:
        return ()
    lengths = np.array([word_count(sentence.text) for sentence in said])
    keys = {term for phrase in phrases for term in terms(phrase, language)}
    named = np.array([len(keys.intersection(terms(s.text, language))) for s in said])
    early = np.exp(-np.array([s.start - said[0].start for s in said]) / _OPENING)
    asks = np.array([is_question(sentence.text) for sentence in said])
    scores = standardised(vectors @ (np.minimum(lengths, 20) @ vectors)) + 0.7 * np.sqrt(named)
    scores += early * (3 + 1.5 * asks) + 0.5 * np.array(
        [clarity(sentence.text) for sentence in said]
    )
    scores -= 0.3 * np.maximum(0, 7 - lengths) + 0.04 * np.maximum(0, lengths - 22)
    ranked, likeness = [], np.zeros(len(said))
    for _ in range(min(len(said), 10)):
        best = int(np.argmax(scores - 4 * np.maximum(0, likeness - 0.4)))
        ranked.append(said[best])
        scores[best] = -np.inf
        likeness = np.maximum(likeness, vectors @ vectors[best])
    return tuple(ranked)


def _apt(phrases: Sequence[str], vectors: Floats, encoder: SentenceEncoder) -> tuple[str, ...]:
    """The phrases that are also near the sentences in meaning, as verbs and stray words are not."""
    if not phrases:
        return ()
    scores = standardised(encoder.encode(phrases) @ vectors.mean(axis=0))
    scores -= _RANK * np.log1p(np.arange(len(phrases)))
    return tuple(phrases[row] for row in np.argsort(-scores, kind="stable")[:_PHRASES])


def take_notes(analysis: Analysis, spans: Sequence[Span]) -> list[Notes]:
    """Notes on each span. A sentence belongs to the span that holds its middle."""
    language, sentences = analysis.transcript.language, analysis.transcript.sentences
    if not sentences:
        return [Notes((), (), ()) for _ in spans]
    vectors = analysis.hearing.sentence_vectors
    vectors = vectors - 0.5 * vectors.mean(axis=0)  # the whole film's subject counts for less
    filler = np.array(filler_in(sentences))
    middles = np.array([sentence.span.middle for sentence in sentences])
    inside = [(span.start <= middles) & (middles <= span.end) for span in spans]
    told = [np.flatnonzero(rows & ~filler) for rows in inside]
    texts = ["\n".join(sentences[row].text for row in rows) for rows in told]
    notes = []
    for heard, rows, found in zip(inside, told, key_phrases(texts, language, _TRIED), strict=True):
        phrases = _apt(found, vectors[rows], analysis.models.encoder(language))
        ranked = _ranked([sentences[row] for row in rows], vectors[rows], phrases, language)
        notes.append(Notes(tuple(sentences[row] for row in np.flatnonzero(heard)), ranked, phrases))
    return notes
