"""Beats from words that the user supplies: a script, or a recorded voice-over."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from coldopen.analysis.exclusions import is_clear
from coldopen.analysis.film import Analysis
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence
from coldopen.edit.beats import sound_beat
from coldopen.edit.passages import passages_like
from coldopen.edit.shots import SHORTEST_SHOT
from coldopen.edit.word_edges import Passage, cut_around, timed_within
from coldopen.story.moments import evidence
from coldopen.text.timed_words import pieces, retimed

LONGEST_VOICEOVER = 600
_SAME_WORDS = 0.75  # the likeness from which a passage is taken for the one that is quoted
_RELATED = 0.3  # the likeness from which a film's sentence is cited for a user's line


def from_script(
    beats: Sequence[Beat],
    analyses: Sequence[Analysis],
    tools: Tools,
    excluded: Sequence[Sequence[Span]],
) -> list[Beat]:
    """The script's beats, with each quote found in the film and each line's nearest sentence."""
    found = [
        _quoted(beat.text, analyses, tools, excluded)
        if beat.kind == "quote"
        else Beat(kind=beat.kind, text=beat.text)
        for beat in beats
    ]
    _cite([beat for beat in found if beat.kind == "narration"], analyses, tools)
    return found


def from_voiceover(
    recording: Analysis, source: int, analyses: Sequence[Analysis], tools: Tools
) -> list[Beat]:
    """A beat for each sentence. Together they play the recording unbroken."""
    sentences: list[Sentence] = []
    for sentence in recording.hearing.verified(recording.transcript.sentences):
        if sentences and min(sentence.span.length, sentences[-1].span.length) < SHORTEST_SHOT - 0.3:
            last = sentences.pop()
            text, words = f"{last.text} {sentence.text}", last.words + sentence.words
            sentence = replace(last, end=sentence.end, text=text, words=words)
        sentences.append(sentence)
    if not sentences:
        raise InputError(f"Nobody speaks in the voice-over {recording.path}.")
    speech = [*recording.hearing.speech, *(sentence.span for sentence in sentences)]
    edges = [
        max(0.0, min(span.start for span in speech) - 0.4),
        *(max((a.end + b.start) / 2, b.start - 0.3) for a, b in pairwise(sentences)),
        min(recording.duration, max(span.end for span in speech) + 0.6),
    ]
    beats = [
        sound_beat(source, Span(*edge), sentence).model_copy(
            update={"kind": "narration", "evidence": []}
        )
        for sentence, edge in zip(sentences, pairwise(edges), strict=True)
    ]
    _cite(beats, analyses, tools)
    return beats


def _cite(beats: Sequence[Beat], analyses: Sequence[Analysis], tools: Tools) -> None:
    best = [_RELATED] * len(beats)
    for source, analysis in enumerate(analyses):
        sentences = analysis.transcript.sentences
        if not sentences or not beats:
            continue
        encoder = tools.models.encoder(analysis.transcript.language)
        likeness = encoder.encode([b.text for b in beats]) @ analysis.hearing.sentence_vectors.T
        for index, (beat, row) in enumerate(zip(beats, likeness, strict=True)):
            if row.max() > best[index]:
                best[index] = float(row.max())
                beat.evidence = evidence(source, [sentences[int(np.argmax(row))]])


def _quoted(
    text: str, analyses: Sequence[Analysis], tools: Tools, excluded: Sequence[Sequence[Span]]
) -> Beat:
    """The stretch of a film that says these words, which may be part of a sentence or several."""
    found = []
    for source, analysis in enumerate(analyses):
        words = [word for sentence in analysis.transcript.sentences for word in sentence.words]
        for likeness, run in passages_like(text, words):
            span = Span(run[0].start, run[-1].end)
            if analysis.allows(span) and is_clear(span, excluded[source]):
                found.append((likeness, source, span))
    likeness, source, span = max(found, key=lambda each: each[0], default=(0.0, 0, Span(0, 0)))
    if likeness < _SAME_WORDS:
        raise InputError(f'The script quotes "{text}", but the film has no such words to use.')
    analysis = analyses[source]
    heard = analysis.hearing.verified(analysis.transcript.within(span))
    words = [word for sentence in heard for word in sentence.words]
    again = passages_like(text, words)
    run = max(again, key=lambda each: each[0])[1] if again else words
    first = words.index(run[0])
    passage = Passage(words[:first], run, words[first + len(run) :])
    speaker = analysis.transcript.speaker_in(span)
    cut = cut_around(analysis, tools, passage)
    spelt = tuple(retimed(pieces(" " + text), timed_within(run, cut)))  # as the script has them
    said = Sentence(spelt[0].start, spelt[-1].end, text, spelt, speaker=speaker)
    return sound_beat(source, cut, said)
