"""Whether a teaser says its planned words, and whether the film bears them out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import jiwer
import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat
from coldopen.lab.review import judge
from coldopen.models.catalogue import Models
from coldopen.text.sentences import is_question
from coldopen.text.spoken_forms import spoken_form
from coldopen.text.timed_words import bare, pieces
from coldopen.text.tokens import copied

MOST_EVIDENCE = 3  # sentences


@dataclass
class CheckedLine:
    kind: str
    text: str
    heard: str = ""
    word_errors: int = 0
    words: int = 0
    evidence: str = ""
    support: float | None = None  # for narrated statements only
    copied: float | None = None  # the share of its words that are lifted from its evidence


def compared(beats: Sequence[Beat], heard: str, language: str | None) -> list[CheckedLine]:
    """Each spoken beat beside what was heard of it. Figures are spelt out on both sides."""
    lines = [
        CheckedLine(beat.kind, beat.text)
        for beat in beats
        if beat.kind != "title" and bare(beat.text)
    ]
    planned = [(line, word) for line in lines for word in _plain(line.text, language)]
    said = _plain(heard, language)
    if not planned:
        return lines
    for line, _ in planned:
        line.words += 1
    [chunks] = jiwer.process_words(" ".join(word for _, word in planned), " ".join(said)).alignments
    for chunk in chunks:
        expected = planned[chunk.ref_start_idx : chunk.ref_end_idx]
        found = said[chunk.hyp_start_idx : chunk.hyp_end_idx]
        for step in range(max(len(expected), len(found))):
            line = (expected[step] if expected else planned[max(0, chunk.ref_start_idx - 1)])[0]
            line.heard = " ".join([line.heard, *found[step : step + 1]]).strip()
            line.word_errors += chunk.type != "equal"
    return lines


def weigh(
    lines: Sequence[CheckedLine], beats: Sequence[Beat], source: Analysis | None, models: Models
) -> None:
    """Judge each narrated statement by its evidence, or else by the film's nearest words."""
    given = {beat.text: [part.text for part in beat.evidence if part.text] for beat in beats}
    statements = [line for line in lines if line.kind == "narration" and not is_question(line.text)]
    for line in statements:
        line.evidence = " ".join(
            given[line.text][:MOST_EVIDENCE] or _nearest(line.text, source, models)
        )
    judged = [line for line in statements if line.evidence]
    scores = judge.support([(line.evidence, line.text) for line in judged])
    for line, score in zip(judged, scores, strict=True):
        line.support, line.copied = round(score, 3), round(copied(line.text, line.evidence), 2)


def _nearest(text: str, source: Analysis | None, models: Models) -> list[str]:
    if source is None or not (sentences := source.transcript.sentences):
        return []
    [vector] = models.encoder(source.transcript.language).encode([text])
    nearest = np.argsort(-source.hearing.sentence_vectors @ vector)[:MOST_EVIDENCE]
    return [sentences[index].text for index in sorted(nearest)]


def _plain(text: str, language: str | None) -> list[str]:
    spoken = re.sub(r"[-–—/]", " ", spoken_form(text, {}, language or "en"))
    return [plain for word in pieces(spoken) if (plain := bare(word))]
