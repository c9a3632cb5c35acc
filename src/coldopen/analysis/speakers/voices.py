"""A speaker for each sentence that has none: from separate microphones, and from the voices."""

import logging
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, groupby

import numpy as np

from coldopen.analysis.speakers.clustering import ClusterLabels, centres_of, voices_of
from coldopen.analysis.speech.soundtrack import CHUNK, Soundtrack
from coldopen.core.errors import ModelError
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript, numbered_speaker
from coldopen.models.protocols import SpeakerEncoder
from coldopen.store.cache import Cache

_LEAST_HEARD = 0.3  # seconds of a sentence that are listened to, however little is speech
_ON_MICROPHONE = 0.3  # the share of a sentence's speech that shows whose microphone it is on
_AGREEING = 0.8  # the share of a voice's labelled speech that must bear one label, to name the rest

log = logging.getLogger("coldopen")


def with_speakers(
    transcript: Transcript,
    track: Soundtrack,
    microphones: Sequence[Sequence[Span]],
    encoder: SpeakerEncoder,
    cache: Cache,
) -> Transcript:
    """The transcript with a speaker on every sentence. Those that it has already are kept.

    `microphones` says when each person with a track of their own speaks.
    """
    sentences = transcript.sentences
    if all(sentence.speaker for sentence in sentences) or not track.speech:
        return transcript
    heard = [_speech_of(sentence, track) for sentence in sentences]
    seconds = np.array([sum(part.length for part in parts) for parts in heard], np.float32)
    try:
        vectors = _vectors(heard, track, encoder, cache)
    except ModelError as error:
        log.warning("Speakers are not told apart. %s", error)
        return transcript
    owners = [
        _microphone(s.span, length, microphones)
        for s, length in zip(sentences, seconds, strict=True)
    ]
    voices = _voices(np.array(owners), vectors, seconds).tolist()
    names = _names(sentences, voices)
    said = (
        replace(s, speaker=s.speaker or names[v]) for s, v in zip(sentences, voices, strict=True)
    )
    return replace(transcript, sentences=tuple(said))


def _inside(span: Span, spans: Sequence[Span]) -> list[Span]:
    """The parts of these ordered spans that lie in the span."""
    first = bisect_right(spans, span.start, key=lambda each: each.end)
    last = bisect_right(spans, span.end, key=lambda each: each.start)
    parts = (Span(max(s.start, span.start), min(s.end, span.end)) for s in spans[first:last])
    return [part for part in parts if part.length > 0]


def _speech_of(sentence: Sentence, track: Soundtrack) -> list[Span]:
    parts = _inside(sentence.span, track.speech)
    if sum(part.length for part in parts) >= _LEAST_HEARD:
        return parts
    start = max(0.0, min(sentence.span.middle, track.media.duration) - _LEAST_HEARD)
    return [Span(start, start + _LEAST_HEARD)]


def _vectors(
    heard: Sequence[list[Span]], track: Soundtrack, encoder: SpeakerEncoder, cache: Cache
) -> Floats:
    def encode(batch: list[list[Span]]) -> dict[str, Floats]:
        sounds = [np.concatenate([track.read(part) for part in parts]) for parts in batch]
        return {"vectors": encoder.encode(sounds)}

    batches = [list(batch) for _, batch in groupby(heard, lambda parts: parts[0].start // CHUNK)]
    rows = []
    with task("Telling the speakers apart", len(batches)) as work:
        for batch in batches:
            key = ("voices", *track.key, encoder.name, repr(batch))
            rows.append(cache.arrays(key, partial(encode, batch))["vectors"])
            work.advance()
    track.release()
    return np.concatenate(rows)


def _microphone(span: Span, seconds: float, microphones: Sequence[Sequence[Span]]) -> int:
    """The number of the microphone that has most of this speech, or -1."""
    held = [sum(part.length for part in _inside(span, spans)) for spans in microphones]
    return int(np.argmax(held)) if max(held, default=0) >= _ON_MICROPHONE * seconds else -1


def _voices(microphones: ClusterLabels, vectors: Floats, seconds: Floats) -> ClusterLabels:
    """Two microphones are two people, however alike they sound. One may still carry several."""
    known = microphones >= 0
    if not known.any():
        return voices_of(vectors, seconds)
    voices = np.full(len(vectors), -1)
    for microphone in np.unique(microphones[known]):
        own = microphones == microphone
        voices[own] = voices.max() + 1 + voices_of(vectors[own], seconds[own], True)
    centres = centres_of(voices[known], vectors[known], seconds[known])
    voices[~known] = (vectors[~known] @ centres.T).argmax(axis=1)
    return voices


def _names(sentences: Sequence[Sentence], voices: Sequence[int]) -> dict[int, str]:
    """For each voice, the label that its sentences bear, or else a number not yet in use."""
    labels: dict[int, Counter[str]] = defaultdict(Counter)
    for sentence, voice in zip(sentences, voices, strict=True):
        if sentence.speaker:
            labels[voice][sentence.speaker] += len(sentence.text)
    every = sum(labels.values(), Counter[str]())
    numbers = (name for name in map(numbered_speaker, count(1)) if name not in every)
    names: dict[int, str] = {}
    for sentence, voice in zip(sentences, voices, strict=True):
        if not sentence.speaker and voice not in names:
            label, letters = (labels[voice].most_common(1) or [("", 0)])[0]
            is_theirs = label and letters >= _AGREEING * max(labels[voice].total(), every[label])
            names[voice] = label if is_theirs else next(numbers)
    return names
