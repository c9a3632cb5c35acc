"""A speaker for each sentence that has none: from separate microphones, and from the voices."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, groupby

import numpy as np

from coldopen.analysis.speakers.changes import parted
from coldopen.analysis.speakers.clustering import (
    SAME_VOICE,
    SAME_VOICE_ON_OWN_MICROPHONE,
    SAME_VOICE_ON_TELEPHONE,
    ClusterLabels,
    centres_of,
    voices_of,
)
from coldopen.analysis.speakers.sentence_sound import SentenceSound, seconds_inside
from coldopen.analysis.speakers.telephone import is_telephone
from coldopen.analysis.speech.soundtrack import CHUNK, Soundtrack
from coldopen.core.errors import ModelError
from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript, numbered_speaker
from coldopen.core.vectors import unit
from coldopen.models.protocols import SpeakerEncoder
from coldopen.store.cache import Cache

_ON_MICROPHONE = 0.3  # the share of a sentence's speech that shows whose microphone it is on
_SAMPLED = 8  # sentences, across the film, that show whether it is a telephone call
_ON_TELEPHONE = 0.75  # the share of those that must be
_AGREEING = 0.8  # the share of a voice's labelled speech that must bear one label, to name the rest

log = logging.getLogger("coldopen")


def with_speakers(
    transcript: Transcript,
    track: Soundtrack,
    microphones: Sequence[Sequence[Span]],
    encoder: SpeakerEncoder,
    cache: Cache,
    *,
    may_part: bool,
) -> Transcript:
    """The transcript with a speaker on every sentence. Those that it has already are kept.

    `microphones` says when each person with a track of their own speaks. With `may_part`, a
    sentence in which the voice changes becomes several; that takes true times for its words.
    """
    sentences = transcript.sentences
    if all(sentence.speaker for sentence in sentences) or not track.speech:
        return transcript
    sounds = [SentenceSound.of(sentence.span, track) for sentence in sentences]
    ears = _Ears(track, encoder, cache)
    try:
        windows = ears.windows_of(sounds)
        vectors = unit(np.array([rows.sum(axis=0) for rows in windows]))
        seconds = np.array([sound.seconds for sound in sounds], np.float32)
        owners = [
            _microphone(sentence.span, sound.seconds, microphones)
            for sentence, sound in zip(sentences, sounds, strict=True)
        ]
        same_voice = SAME_VOICE_ON_TELEPHONE if ears.hear_telephone(sounds) else SAME_VOICE
        voices = _voices(np.array(owners), vectors, seconds, same_voice)
        centres = centres_of(voices, vectors, seconds)
        said = []
        for index, sentence in enumerate(sentences):
            parts = may_part and parted(sentence, sounds[index], windows[index], centres, ears.at)
            said += parts or [(sentence, int(voices[index]))]
    except ModelError as error:
        log.warning("Speakers are not told apart. %s", error)
        return transcript
    names = _names(said)
    named = (replace(sentence, speaker=sentence.speaker or names[v]) for sentence, v in said)
    return replace(transcript, sentences=tuple(named))


@dataclass(frozen=True)
class _Ears:
    """The encoder on one soundtrack, through the cache."""

    track: Soundtrack
    encoder: SpeakerEncoder
    cache: Cache

    def windows_of(self, sounds: Sequence[SentenceSound]) -> list[Floats]:
        """For each sound, a unit row for each of its windows."""
        batches = [list(batch) for _, batch in groupby(sounds, lambda s: s.parts[0].start // CHUNK)]
        rows = []
        with task("Telling the speakers apart", len(batches)) as work:
            for batch in batches:
                rows.append(self._vectors([(sound, sound.windows) for sound in batch]))
                work.advance()
        return np.split(np.concatenate(rows), np.cumsum([len(s.windows) for s in sounds[:-1]]))

    def at(self, sound: SentenceSound, offsets: Sequence[Span]) -> Floats:
        """A unit row for each of these offsets into the sound."""
        return self._vectors([(sound, offsets)])

    def hear_telephone(self, sounds: Sequence[SentenceSound]) -> bool:
        """Whether nearly all of the speech is on a telephone line."""
        sample = sounds[:: len(sounds) // _SAMPLED + 1]

        def judge() -> Floats:
            spans = (max(sound.parts, key=lambda part: part.length) for sound in sample)
            return np.array([is_telephone(self.track.sample(span)) for span in spans], np.float32)

        key = ("telephone", *self.track.key, repr(sample))
        return bool(self.cache.arrays(key, judge).mean() >= _ON_TELEPHONE)

    def _vectors(self, wanted: Sequence[tuple[SentenceSound, Sequence[Span]]]) -> Floats:
        def encode() -> Floats:
            read = (sound.read(self.track, offsets) for sound, offsets in wanted)
            return self.encoder.encode(list(chain.from_iterable(read)))

        key = ("voices", 2, *self.track.key, self.encoder.name, repr(wanted))
        return self.cache.arrays(key, encode)


def _microphone(span: Span, seconds: float, microphones: Sequence[Sequence[Span]]) -> int:
    """The number of the microphone that has most of this speech, or -1."""
    held = [seconds_inside(span, spans) for spans in microphones]
    return int(np.argmax(held)) if max(held, default=0) >= _ON_MICROPHONE * seconds else -1


def _voices(
    microphones: ClusterLabels, vectors: Floats, seconds: Floats, same_voice: float
) -> ClusterLabels:
    """Two microphones are two people, however alike they sound. One may still carry several."""
    known = microphones >= 0
    if not known.any():
        return voices_of(vectors, seconds, same_voice)
    voices = np.full(len(vectors), -1)
    for microphone in np.unique(microphones[known]):
        own = microphones == microphone
        found = voices_of(vectors[own], seconds[own], SAME_VOICE_ON_OWN_MICROPHONE)
        voices[own] = voices.max() + 1 + found
    centres = centres_of(voices[known], vectors[known], seconds[known])
    voices[~known] = (vectors[~known] @ centres.T).argmax(axis=1)
    return voices


def _names(said: Sequence[tuple[Sentence, int]]) -> dict[int, str]:
    """For each voice, the label that its sentences bear, or else a number not yet in use."""
    labels: dict[int, Counter[str]] = defaultdict(Counter)
    for sentence, voice in said:
        if sentence.speaker:
            labels[voice][sentence.speaker] += len(sentence.text)
    every = sum(labels.values(), Counter[str]())
    numbers = (name for name in map(numbered_speaker, count(1)) if name not in every)
    names: dict[int, str] = {}
    for sentence, voice in said:
        if not sentence.speaker and voice not in names:
            label, letters = (labels[voice].most_common(1) or [("", 0)])[0]
            is_theirs = label and letters >= _AGREEING * max(labels[voice].total(), every[label])
            names[voice] = label if is_theirs else next(numbers)
    return names
