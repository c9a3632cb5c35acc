"""The review of one teaser, as figures and as text."""

from copy import copy
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import numpy as np

from coldopen.analysis.film import Analysis
from coldopen.core.plan import Beat
from coldopen.core.progress import task
from coldopen.core.spans import merged
from coldopen.lab.review.pictures import watch
from coldopen.lab.review.sheet import draw_sheet
from coldopen.lab.review.subject import read_subject
from coldopen.lab.review.words import CheckedLine, compared, weigh
from coldopen.media.sound import stream_sound
from coldopen.models.catalogue import Models
from coldopen.render.loudness import RATE, measure

SHEET_NAME = "contact-sheet.jpg"
FLASH = 0.5  # seconds
SUPPORTED, NEAR_COPY = 0.5, 0.8


@dataclass(frozen=True)
class Review:
    film: str
    seconds: float
    loudness_lufs: float
    true_peak_dbtp: float
    shot_seconds: list[float]
    cuts_per_100_seconds: float
    flash_shots: int
    black_frames: int
    repeated_seconds: float  # of the picture, all but the same as an earlier shot
    reused_seconds: float  # of a source, named twice by the plan
    word_error_rate: float | None
    supported: float | None  # the share of narrated statements
    near_copies: float | None
    lines: list[CheckedLine]
    contact_sheet: str

    def as_dict(self) -> dict[str, object]:
        return asdict(self)

    def as_text(self) -> str:
        def share(value: float | None) -> str:
            return "not measured" if value is None else f"{value:.0%}"

        shots = self.shot_seconds
        rows = {
            "Length": f"{self.seconds:.1f} s",
            "Loudness": f"{self.loudness_lufs:.1f} LUFS, true peak {self.true_peak_dbtp:.1f} dBTP",
            "Shots": f"{len(shots)}: shortest {min(shots):.1f} s, median {median(shots):.1f} s, "
            f"longest {max(shots):.1f} s; {self.flash_shots} under {FLASH} s",
            "Cuts in 100 s": f"{self.cuts_per_100_seconds:.1f}",
            "Repeats": f"{self.repeated_seconds:.1f} s look the same as an earlier shot; "
            f"{self.reused_seconds:.1f} s are in the plan twice",
            "Black frames": str(self.black_frames),
            "Word errors": share(self.word_error_rate),
            "Supported": share(self.supported),
            "Near copies": share(self.near_copies),
            "Contact sheet": self.contact_sheet,
        }
        text = [f"{name:<15}{value}" for name, value in rows.items()]
        text += ["", "kind       support  errors  line"] * bool(self.lines)
        for line in self.lines:
            support = "" if line.support is None else f"{line.support:.2f}"
            errors = f"{line.word_errors}/{line.words}"
            text.append(f"{line.kind:<11}{support:>7}{errors:>8}  {line.text}")
            text += [f"{'heard:':>26}  {line.heard}"] * bool(line.word_errors)
        return "\n".join(text)


def review(folder: Path, models: Models, source: Path | None = None, judged: bool = True) -> Review:
    """`source`, the film or its subtitles, gives evidence for lines that name none."""
    subject = read_subject(folder)
    careful = copy(models)
    careful.transcriber = models.careful_transcriber
    teaser = Analysis(subject.film, careful, language=subject.language)
    source = source or subject.source
    film = Analysis(source, models) if source else None
    info = teaser.media
    assert info
    with task("Watching the teaser"):
        seen = watch(info)
        levels = measure(stream_sound(info, rate=RATE, channels=2), peak=True)
    sentences = teaser.transcript.sentences
    heard = " ".join(sentence.text for sentence in sentences)
    lines = compared(subject.beats, heard, subject.language or teaser.transcript.language)
    if judged:
        with task("Judging the lines"):
            weigh(lines, subject.beats, film, models)
    words = [word for sentence in sentences for word in sentence.words]
    planned = sum(line.words for line in lines)
    # A mono track is read into both channels, and would count twice.
    mono = 10 * np.log10(2) if info.audio and info.audio[0].channels == 1 else 0
    return Review(
        film=str(subject.film),
        seconds=round(info.picture.end, 2),
        loudness_lufs=round(levels.loudness - float(mono), 1),
        true_peak_dbtp=round(max(levels.true_peak, -120), 1),
        shot_seconds=[round(shot.length, 2) for shot in seen.shots],
        cuts_per_100_seconds=round(100 * (len(seen.shots) - 1) / info.picture.end, 1),
        flash_shots=sum(shot.length < FLASH for shot in seen.shots),
        black_frames=seen.black_frames,
        repeated_seconds=round(seen.repeated_seconds, 2),
        reused_seconds=round(_reused(subject.beats), 2),
        word_error_rate=round(sum(x.word_errors for x in lines) / planned, 3) if planned else None,
        supported=_share([x.support > SUPPORTED for x in lines if x.support is not None]),
        near_copies=_share([x.copied >= NEAR_COPY for x in lines if x.copied is not None]),
        lines=lines,
        contact_sheet=str(draw_sheet(info, seen.shots, words, folder / SHEET_NAME)),
    )


def _share(marks: list[bool]) -> float | None:
    return round(sum(marks) / len(marks), 3) if marks else None


def _reused(beats: list[Beat]) -> float:
    clips = [clip for beat in beats for clip in beat.clips]
    distinct = sum(
        span.length
        for source in {clip.source for clip in clips}
        for span in merged(clip.span for clip in clips if clip.source == source)
    )
    return max(0.0, sum(clip.length for clip in clips) - distinct)
