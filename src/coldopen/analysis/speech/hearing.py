"""What is heard in a film. Each part is worked out when it is first asked for."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from coldopen.analysis.speakers.introductions import Introduction, introductions
from coldopen.analysis.speakers.naming import checked_name, renamed, turns_of, with_turns
from coldopen.analysis.speakers.voices import with_speakers
from coldopen.analysis.speech.corrections import (
    reworded,
    save_correction,
    save_for_correcting,
    with_chosen_speakers,
    with_corrections,
)
from coldopen.analysis.speech.glossary import Glossary
from coldopen.analysis.speech.language_changes import LanguageStretch, language_at
from coldopen.analysis.speech.rehearing import verified
from coldopen.analysis.speech.sound_choice import SoundChoice, choose_sound, described
from coldopen.analysis.speech.soundtrack import LOUDNESS_STEP, SILENCE, Soundtrack
from coldopen.analysis.speech.transcribing import Transcription, rest_transcribers, transcribe
from coldopen.analysis.speech.transcript_files import JSON_NAME, SRT_NAME
from coldopen.analysis.speech.word_times import Alignment, aligned
from coldopen.analysis.subtitles.reading import Subtitles
from coldopen.analysis.subtitles.syncing import from_timecode, in_sync, spoken_language
from coldopen.core.errors import InputError, ModelError
from coldopen.core.pictures import Floats
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.media.probe import MediaInfo
from coldopen.models.catalogue import Models
from coldopen.models.whisper import UnknownLanguageError
from coldopen.store.cache import Cache
from coldopen.store.hashing import content_hash
from coldopen.store.outputs import is_edited
from coldopen.text.languages import language_code

__all__ = ["LOUDNESS_STEP", "Hearing"]

log = logging.getLogger("coldopen")


class Hearing:
    """`corrections` is the output folder, where the user may have edited a saved transcript."""

    def __init__(
        self,
        media: MediaInfo | None,
        models: Models,
        cache: Cache,
        *,
        subtitles: Path | str | Transcript | None = None,
        language: str | None = None,
        audio_track: int | None = None,
        glossary: Glossary | None = None,
        corrections: Path | None = None,
    ) -> None:
        self._media, self._models, self._cache = media, models, cache
        self._subtitles = Path(subtitles) if isinstance(subtitles, Path | str) else None
        self._language = language_code(language) if language else None
        self._audio_track = audio_track
        self._glossary = glossary
        self._corrections = corrections
        if media and audio_track is not None and not 0 <= audio_track < len(media.audio):
            have = f"sound tracks 0 to {len(media.audio) - 1}"
            have = {0: "no sound", 1: "only sound track 0"}.get(len(media.audio), have)
            raise InputError(
                f"{media.path.name} has {have}, so track {audio_track} cannot be used."
            )
        self._supplied_words: Transcript | Subtitles | None = None
        if isinstance(subtitles, Transcript):
            self._supplied_words = replace(subtitles, language=self._language or subtitles.language)
        elif subtitles:  # read now, so that a bad file fails before a model loads
            self._supplied_words = Subtitles(Path(subtitles))

    @cached_property
    def subtitles(self) -> Transcript | None:
        """The subtitles as they were read. Given again in place of their file, they do the same."""
        supplied, language = self._supplied_words, self._language
        if not isinstance(supplied, Subtitles):
            return supplied
        if supplied.languages and not language and self.soundtrack:
            language = spoken_language(
                supplied.languages, self.soundtrack, self._models, self._cache
            )
        return supplied.transcript(language)

    @cached_property
    def soundtrack(self) -> Soundtrack | None:
        """The chosen tracks and channels as one sound, or None if there is no sound."""
        if not (self._media and self._choice):
            return None
        chosen = self._media.playing(*self._choice.feeds)
        return Soundtrack(chosen, self._models.detector, self._cache)

    @property
    def track(self) -> int | None:
        """The sound track that is used. None if there is no sound, or if several are mixed."""
        tracks = {feed.track for feed in self._choice.feeds} if self._choice else set()
        return tracks.pop() if len(tracks) == 1 else None

    @property
    def microphones(self) -> tuple[tuple[Span, ...], ...]:
        """When each person speaks, if two or more have a track or a channel of their own."""
        return self._choice.microphones if self._choice else ()

    @property
    def stretches(self) -> tuple[LanguageStretch, ...]:
        """The film, parted where its language changes. Empty with subtitles, or without speech."""
        return self._transcription.stretches if self._supplied_words is None else ()

    def language_of(self, span: Span) -> str | None:
        """What is spoken there, which in a film of several languages may not be the main one."""
        stretches = self.stretches
        return language_at(stretches, span.middle) if stretches else self.transcript.language

    @cached_property
    def speech(self) -> list[Span]:
        """Where the detector hears speech; without sound, where the subtitles have it."""
        if self.soundtrack:
            return self.soundtrack.speech
        return merged(sentence.span for sentence in self.transcript.sentences)

    @cached_property
    def loudness(self) -> Floats:
        """dBFS for each `LOUDNESS_STEP` seconds."""
        if self.soundtrack:
            return self.soundtrack.loudness
        duration = self._media.duration if self._media else 0.0
        return np.full(int(np.ceil(duration / LOUDNESS_STEP)), SILENCE, np.float32)

    @cached_property
    def transcript(self) -> Transcript:
        if not self._corrections:
            return self._introduced
        return with_chosen_speakers(self._introduced, Path(self._corrections), self._hash)

    @cached_property
    def introductions(self) -> list[Introduction]:
        """The names that speakers give themselves, and where."""
        return introductions(self._corrected)

    @cached_property
    def sentence_vectors(self) -> Floats:
        """A unit row for each sentence of the transcript."""
        texts = [sentence.text for sentence in self.transcript.sentences]
        if not texts:
            return np.zeros((0, 0), np.float32)
        encoder = self._models.encoder(self.transcript.language)
        key = ("sentence vectors", encoder.name, "\n".join(texts))
        return self._cache.arrays(key, lambda: {"vectors": encoder.encode(texts)})["vectors"]

    @property
    def from_subtitles(self) -> bool:
        return self._supplied_words is not None

    @property
    def has_edits(self) -> bool:
        """Whether the user has changed the saved transcript. To know that, nothing is heard."""
        folders = [Path(self._corrections)] if self._corrections else []
        paths = (folder / name for folder in folders for name in (JSON_NAME, SRT_NAME))
        return any(path.is_file() and is_edited(path) for path in paths)

    @cached_property
    def corrected_words(self) -> list[tuple[list[Word], tuple[Word, ...]]]:
        """For each corrected sentence, the words that were heard in its time, and its own."""

        def heard_in(span: Span) -> list[Word]:
            words = (word for each in self._uncorrected.within(span) for word in each.words)
            return [word for word in words if span.start <= (word.start + word.end) / 2 <= span.end]

        return [(heard_in(s.span), s.words) for s in self.transcript.sentences if s.corrected]

    def verified(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences heard again by the better transcriber. One call for all is cheapest."""
        if not sentences or not self.soundtrack or not self.transcript.language:
            return list(sentences)
        if self._supplied_words is None and self.transcript.language != "en":
            return list(sentences)  # it has heard them already, and among their neighbours
        # The better transcriber has heard what is in another language, and would now translate it.
        main = [s for s in sentences if self.language_of(s.span) == self.transcript.language]
        try:
            checked = verified(
                main,
                self.soundtrack,
                self.transcript.language,
                self._models.careful_transcriber,
                self._cache,
                from_subtitles=self._supplied_words is not None,
            )
        except UnknownLanguageError:  # subtitles may be in any language
            return list(sentences)
        rest_transcribers(self._models.careful_transcriber)
        revised = dict(zip(main, self._spelt(checked), strict=True))
        return [revised.get(sentence, sentence) for sentence in sentences]

    def aligned(self, words: Sequence[Word], within: Span) -> Alignment:
        """Words that are said in turn within a span, closely timed, and what is said among them."""
        if not (words and self.soundtrack):
            return Alignment(list(words), [])
        language, aligner = self.language_of(within) or "en", self._models.aligner
        try:
            return aligned(words, within, self.soundtrack, language, aligner, self._cache)
        except ModelError as error:
            log.warning("%s Without it, fewer hesitations are found.", error)
            return Alignment(list(words), [])

    def save(self, folder: Path) -> list[Path]:
        """Write transcript.json and transcript.srt so that edits come back as corrections."""
        return save_for_correcting(self.transcript, folder, self._hash)

    def correct(self, index: int, text: str) -> None:
        """Save new words for a sentence as the user's edit. Empty text removes the sentence."""
        span = self._sentence(index).span
        self._save_edit(lambda transcript: reworded(transcript, span, text))

    def rename_speaker(self, speaker: str, name: str) -> None:
        """Save a name for all of a speaker's sentences. Another speaker's name merges the two."""
        if speaker not in (known := self.transcript.speakers):
            raise InputError(
                f'"{speaker}" is not among the speakers: {", ".join(known) or "none"}.'
            )
        names = {speaker: checked_name(name)}
        self._save_edit(lambda transcript: renamed(transcript, names))

    def set_speaker(self, index: int, speaker: str) -> None:
        """Save another speaker, known or new, for that one sentence."""
        self.set_speakers({index: speaker})

    def set_speakers(self, speakers: dict[int, str]) -> None:
        """The same for many sentences at once, by their numbers."""
        named = [(self._sentence(index), checked_name(name)) for index, name in speakers.items()]
        turns = [(sentence.start, sentence.end, name) for sentence, name in named]
        self._save_edit(lambda transcript: with_turns(transcript, turns))

    def reload(self) -> None:
        """Take up changes to the corrections on disk."""
        for name in (
            "transcript",
            "introductions",
            "sentence_vectors",
            "corrected_words",
            "_corrected",
        ):
            vars(self).pop(name, None)

    def _sentence(self, index: int) -> Sentence:
        if not 0 <= index < len(self.transcript.sentences):
            raise InputError(f"The transcript has no sentence {index + 1}.")
        return self.transcript.sentences[index]

    def _save_edit(self, edit: Callable[[Transcript], Transcript]) -> None:
        if not self._corrections:
            raise InputError("There is no output folder to keep corrections in.")
        self.reload()  # so that an edit just made to the files is not written over
        edited, found = edit(self.transcript), set(turns_of(self._introduced))
        chosen = [turn for turn in turns_of(edited) if turn not in found]
        save_correction(self._uncorrected, edited, chosen, Path(self._corrections), self._hash)
        self.reload()

    @property
    def _introduced(self) -> Transcript:
        return renamed(self._corrected, {each.speaker: each.name for each in self.introductions})

    @cached_property
    def _corrected(self) -> Transcript:
        if not self._corrections:
            return self._uncorrected
        transcript = with_corrections(self._uncorrected, Path(self._corrections), self._hash)
        return Transcript(transcript.language, tuple(self._spelt(transcript.sentences)))

    @cached_property
    def _uncorrected(self) -> Transcript:
        transcript = self._heard() if self.subtitles is None else self._fitted(self.subtitles)
        if track := self.soundtrack:
            encoder, is_heard = self._models.speaker_encoder, self.subtitles is None
            transcript = with_speakers(
                transcript, track, self.microphones, encoder, self._cache, may_part=is_heard
            )
            track.release()
        return Transcript(transcript.language, tuple(self._spelt(transcript.sentences)))

    @cached_property
    def _hash(self) -> str:
        path = self._media.path if self._media else self._subtitles
        return content_hash(path, self._cache) if path else ""

    @cached_property
    def _choice(self) -> SoundChoice | None:
        media = self._media
        if media is None or not media.audio:
            return None
        choice = choose_sound(media, self._audio_track, self._models.detector, self._cache)
        if text := described(media, choice):
            among_tracks = self._audio_track is None and len(media.audio) > 1
            log.log(logging.WARNING if among_tracks or choice.unused_speech else logging.INFO, text)
        return choice

    @cached_property
    def _transcription(self) -> Transcription:
        if self.soundtrack is None:
            if self._media:
                log.warning("%s has no sound.", self._media.path.name)
            return Transcription(Transcript(None))
        heard = transcribe(self.soundtrack, self._language, self._models, self._cache)
        if not heard.transcript.sentences:
            log.warning("Nobody speaks in %s.", self.soundtrack.media.path.name)
        return heard

    def _heard(self) -> Transcript:
        heard, end = self._transcription.transcript, self._media.duration if self._media else 0.0
        return replace(heard, sentences=tuple(_ended_by(end, s) for s in heard.sentences))

    def _fitted(self, supplied: Transcript) -> Transcript:
        """Subtitles on the film's clock, without what lies past its end."""
        if self._media is None:
            return supplied
        supplied = from_timecode(supplied, self._media)
        if self.soundtrack:
            supplied = in_sync(supplied, self.soundtrack, self._models, self._cache)
        duration = self._media.duration
        kept = tuple(s for s in supplied.sentences if s.span.middle < duration)
        if len(kept) < len(supplied.sentences):
            message = f"{len(supplied.sentences) - len(kept)} of the subtitles' sentences lie past"
            message += f" the end of {self._media.path.name}"
            if not kept:
                raise InputError(f"All {message}; check that their times start from zero.")
            log.warning("%s, and are left out.", message)
        return Transcript(supplied.language, tuple(_ended_by(duration, s) for s in kept))

    def _spelt(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        glossary = self._glossary
        return [glossary.spell_sentence(s) if glossary else s for s in sentences]


def _ended_by(end: float, sentence: Sentence) -> Sentence:
    if sentence.end <= end:
        return sentence
    words = (replace(w, start=min(w.start, end), end=min(w.end, end)) for w in sentence.words)
    return replace(sentence, start=min(sentence.start, end), end=end, words=tuple(words))
