"""A subtitle file, or a saved transcript, read as whole sentences with word times."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from coldopen.analysis.speech.transcript_files import parse_transcript
from coldopen.analysis.subtitles.bilingual import in_one_language, stacked, two_languages
from coldopen.analysis.subtitles.cue_words import SpeakerRun, runs_of
from coldopen.analysis.subtitles.cues import Cue
from coldopen.analysis.subtitles.descriptions import without_descriptions, without_sound_lines
from coldopen.analysis.subtitles.formats import SUFFIXES, is_saved_transcript, is_stl, read_cues
from coldopen.analysis.subtitles.labels import (
    labels_every_turn,
    with_bracketed_names,
    with_display_names,
    with_labels,
)
from coldopen.analysis.subtitles.repeats import without_repeats
from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence, Transcript, Word
from coldopen.store.files import read_text
from coldopen.text.languages import language_code, language_of_text
from coldopen.text.sentences import ends_sentence, is_unfinished, sentences_of
from coldopen.text.timed_words import bare

MOST_BYTES = 50 * 2**20

log = logging.getLogger("coldopen")


def is_subtitles(path: Path | str) -> bool:
    return Path(path).suffix.lower() in SUFFIXES


def read_subtitles(path: Path | str, language: str | None = None) -> Transcript:
    """The sentences of a subtitle file in any of `formats.FORMATS`, with their speakers."""
    return Subtitles(Path(path)).transcript(language)


class Subtitles:
    """A file that has been read and found sound. `languages` is set if its cues are in two."""

    def __init__(self, path: Path) -> None:
        if path.is_file() and path.stat().st_size > MOST_BYTES:
            raise InputError(
                f"{path.name} is larger than the {MOST_BYTES >> 20} MB limit on subtitles."
            )
        text = None if is_stl(path) else read_text(path)
        if text is not None and not text.strip():
            raise InputError(f"{path.name} is empty.")
        self.path = path
        self._saved = parse_transcript(text, path) if text and is_saved_transcript(text) else None
        self._cues = [] if self._saved else stacked(without_repeats(read_cues(text, path)))
        self.languages = two_languages(self._cues)

    def transcript(self, language: str | None = None) -> Transcript:
        """Its sentences. Of two languages, the one given is taken, or else the upper one."""
        language = language_code(language) if language else None
        if saved := self._saved:
            texts = [sentence.text for sentence in saved.sentences]
            return replace(saved, language=language or saved.language or language_of_text(texts))
        cues = self._cues
        if self.languages:
            language = language if language and language in self.languages else self.languages[0]
            log.warning(
                '%s is in two languages, "%s" and "%s"; using "%s". Choose with --language.',
                self.path.name,
                *self.languages,
                language,
            )
            cues = in_one_language(cues, self.languages, language)
        cues = _spoken(cues)
        runs = runs_of(cues, labels_every_turn(cues))
        if not runs:
            return Transcript(None)
        language = language or language_of_text([word.text for run in runs for word in run.words])
        return Transcript(
            language, tuple(sorted(_sentences(runs, language), key=lambda s: s.start))
        )


def _spoken(cues: list[Cue]) -> list[Cue]:
    """The cues with only what is said, and who says it."""
    cues = with_display_names(cues) or with_bracketed_names(cues)
    return list(without_sound_lines(with_labels(without_descriptions(cues))))


def _sentences(runs: list[SpeakerRun], language: str | None) -> Iterator[Sentence]:
    words: list[Word] = []
    openings: list[int] = []
    turns: dict[int, SpeakerRun] = {}
    for run in runs:
        turns[len(words)] = run
        openings += [len(words) + index for index in run.openings]
        words += run.words
    broken_off = {
        index
        for index in openings
        if words[index - 1].text.endswith(("-", "—")) and words[index].text.lstrip()[:1].isupper()
    }
    breaks = turns.keys() | broken_off | _unmarked_breaks(words, openings)
    first, run = 0, runs[0]
    for sentence in sentences_of(words, language, breaks=breaks, hints=set(openings)):
        run = turns.get(first, run)
        yield replace(sentence, speaker=run.speaker, new_voice=run.new_voice and first in turns)
        first += len(sentence.words)


def _unmarked_breaks(words: list[Word], openings: list[int]) -> set[int]:
    """The cues that begin a sentence, in subtitles that leave out full stops but keep capitals."""
    starts = set(openings)
    inside = Counter(word.text.strip(" ,.?!") for i, word in enumerate(words) if i not in starts)
    capitals = [i for i in openings[1:] if words[i].text.strip(" \"“¿¡'.…")[:1].isupper()]
    unmarked = [i for i in capitals if not ends_sentence(words[i - 1].text)]
    if len(unmarked) * 2 < len(capitals):
        return set()  # full stops are the rule here, so these capitals are names
    every_cue = len(capitals) > 0.95 * len(openings)  # then a capital says nothing
    breaks = set()
    for index in unmarked:
        before, word = words[index - 1], words[index]
        text = word.text.strip(" ,.?!")
        common = inside[bare(text)] >= inside[text] and not every_cue
        if not is_unfinished(before.text) and (common or word.start - before.end > 0.3):
            breaks.add(index)
    return breaks
