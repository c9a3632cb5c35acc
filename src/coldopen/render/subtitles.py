"""The caption file that goes beside a film."""

from collections.abc import Iterable

from coldopen.analysis.speech.transcript_files import srt_text
from coldopen.core.transcript import Sentence, Transcript
from coldopen.edit.timeline import Caption


def captions_text(captions: Iterable[Caption]) -> str:
    cues = (Sentence(cue.start, cue.end, "\n".join(cue.lines)) for cue in captions)
    return srt_text(Transcript(None, tuple(cues)))
