"""What a person meant by changing plan.json or a transcript in a text editor.

This is the only guessing that is done. The operations say what they mean, and leave each beat so
that nothing here applies to it.
"""

import logging

from coldopen.core.plan import LEAD_IN, Beat, Clip
from coldopen.edit.corrections import correct_quote
from coldopen.edit.layout import Layout, Layouts, is_spoken
from coldopen.edit.quotes import ROUNDING, in_step
from coldopen.edit.sources import Sources

_TRIMMED = 0.3  # seconds by which a line overruns its clips; less may be only another voice
_USUAL_MARGIN = 0.15  # a quote is cut in the pause beside its words

log = logging.getLogger("coldopen")


def as_meant(beat: Beat, sources: Sources) -> Beat:
    """A quote whose sound follows a trimmed clip, and whose words follow the transcript."""
    if beat.kind != "quote" or not beat.text.strip():
        return beat
    beat = beat.model_copy(deep=True)
    _follow_clips(beat)
    heard = beat.sound or beat.clips[0]
    film = sources.films.get(heard.source)
    if film and film.hearing.has_edits:
        for old, new in film.hearing.corrected_words:
            correct_quote(beat, old, new, reword=False)
    if film and beat.speaker and (film.hearing.has_edits or film.excluded):
        beat.speaker = film.publishable.transcript.speaker_in(heard.span) or beat.speaker
    return beat


def laid_out(layouts: Layouts, index: int) -> Layout:
    """A changed text refits a line's clips. Clips too short for the same text were trimmed."""
    beat = layouts.beats[index]
    held: list[Clip] = []
    if is_spoken(beat) and beat.cut_for == beat.text:
        needed = LEAD_IN + layouts.narrator.say(beat.text).seconds
        if 0 < sum(clip.length for clip in beat.clips) < needed - _TRIMMED:
            message = "The clips of beat %d are too short for its line; a shot is added."
            log.warning(message, index + 1)
            held = beat.clips
    return layouts.lay(index, to_words=beat.cut_for not in (None, beat.text), held=held)


def _follow_clips(beat: Beat) -> None:
    """Move each end of the sound to its clip's, if it is the clip that has been edited.

    The words were timed when the quote was cut, so whichever is farther from them has moved.
    """
    if not (sound := beat.sound):
        return
    own, start, end = in_step(beat.clips, sound), sound.start, sound.end
    record = [word.span for word in beat.words]
    record = record or [part.span for part in beat.evidence if part.span.overlap(sound.span)]
    if record and own:
        first, last = beat.clips[0], beat.clips[-1]
        if own[0] == 0 and _has_moved(first.start, start, record[0].start - _USUAL_MARGIN):
            start = first.start
        ends_it = own[-1] == len(beat.clips) - 1
        if ends_it and _has_moved(last.end, end, record[-1].end + _USUAL_MARGIN):
            end = last.end
    if start < end:
        sound.start, sound.end = start, end


def _has_moved(clip: float, sound: float, usual: float) -> bool:
    return abs(clip - sound) > ROUNDING and abs(clip - usual) > abs(sound - usual)
