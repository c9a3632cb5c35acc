"""The caption file that goes beside a film."""

from collections.abc import Iterable

from coldopen.analysis.transcripts import srt_text
from coldopen.core.transcript import Sentence, Transcript
from coldopen.timeline.model import Caption


def captions_text(captions: Iterable[Caption]) -> str:
    cues = (Sentence(cue.start, cue.end, "\n".join(cue.lines)) for cue in captions)
    return srt_text(Transcript(None, tuple(cues)))
