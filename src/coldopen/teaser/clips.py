"""Clips: the best episodes of a film, each as a plan of its own."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from coldopen.analysis.film import Analysis
from coldopen.analysis.speech.transcript_files import srt_text
from coldopen.analysis.tools import Tools
from coldopen.core.errors import InputError
from coldopen.core.plan import Beat, Clip, Plan, Source
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Transcript
from coldopen.edit.beats import sound_beat, words_of
from coldopen.edit.tightening import tighten
from coldopen.story.episodes import episodes
from coldopen.story.moments import Material, Moment
from coldopen.story.selection import Choice, select
from coldopen.story.titles import titles_for
from coldopen.teaser.beats import explained
from coldopen.teaser.brief import Brief
from coldopen.teaser.quotes import PAUSES, cut_out
from coldopen.text.sentences import joined_sentences, sentences_of

log = logging.getLogger("coldopen")

MOST_CLIPS = 20
SHORTEST, LONGEST = 5.0, 180.0  # seconds that may be asked for


def plan_clips(
    analysis: Analysis, tools: Tools, brief: Brief, count: int, shortest: float, longest: float
) -> list[Plan]:
    """Up to `count` plans, best first. Of the brief, only the delivery and `tighten` count."""
    if not 1 <= count <= MOST_CLIPS:
        raise InputError(f"The number of clips must be from 1 to {MOST_CLIPS}.")
    if not SHORTEST <= shortest < longest <= LONGEST:
        raise InputError(
            f"A clip lasts from {SHORTEST:g} to {LONGEST:g} s, and the shortest must be under "
            "the longest."
        )
    material = Material(analysis, tools)
    least, most = map(brief.delivery.before_the_end_card, (shortest, longest))
    found = episodes(material, least, most - 2 * PAUSES, count) if material.sentences else []
    chosen = sorted(select(found, count=count), key=lambda choice: -choice.score)
    if not chosen:
        raise InputError(f"{analysis.path} has no {shortest:g} s of speech to make a clip of.")
    if len(chosen) < count:
        log.warning("The film has only enough speech for %d of the %d clips.", len(chosen), count)
    moments = material.heard_again([choice.moment for choice in chosen])
    return [
        Plan(
            title=title,
            language=material.language,
            sources=[Source(path=str(analysis.path), audio_track=analysis.hearing.track)],
            beats=_beats(analysis, moment, choice, brief),
            delivery=brief.delivery,
        )
        for choice, moment, title in zip(
            chosen, moments, titles_for(material, moments), strict=True
        )
    ]


def words_as_subtitles(plan: Plan) -> str:
    """A clip's sentences as SubRip, on its own clock, where there is no film to render it from."""
    start = plan.beats[0].evidence[0].start
    words = [
        replace(word, start=word.start - start, end=word.end - start)
        for beat in plan.beats
        for word in words_of(beat)
    ]
    return srt_text(Transcript(plan.language, tuple(sentences_of(words, plan.language))))


def _beats(analysis: Analysis, moment: Moment, choice: Choice, brief: Brief) -> list[Beat]:
    """A beat for each turn, so that each has its speaker. Together they play unbroken."""
    turns = [joined_sentences(turn) for turn in _turns(moment.sentences)]
    whole = cut_out(analysis, moment)[0]
    edges = [whole.start, *((a.end + b.start) / 2 for a, b in pairwise(turns)), whole.end]
    beats = []
    for turn, (start, end) in zip(turns, pairwise(edges), strict=True):
        beat = sound_beat(0, Span(start, end), turn)
        if brief.tighten:
            tighten(beat, analysis)
        if analysis.has_picture and beat.sound:
            beat.clips = [Clip(start=beat.sound.start, end=beat.sound.end)]
            beat.sound, beat.cut_for = None, beat.text
        beats.append(beat)
    explained(beats[0], "clip", choice.terms)
    return beats


def _turns(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """A remark that is made over another's sentence is left to be heard, and is no turn."""
    turns = [[sentences[0]]]
    for sentence in sentences[1:]:
        before = turns[-1][-1]
        if sentence.continues(before):
            turns[-1].append(sentence)
        elif sentence.span.middle > before.end:
            turns.append([sentence])
    return turns
