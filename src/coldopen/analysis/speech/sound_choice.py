"""Which of a film's tracks and channels are used: by their flags, and by where the speech is.

The transcript, the teaser and the timelines all take their sound from this one choice.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby

import numpy as np

from coldopen.analysis.speech.feeds import FeedActivity, activities, feeds_of
from coldopen.analysis.speech.soundtrack import STEP, speech_spans
from coldopen.core.spans import Span
from coldopen.media.probe import Feed, MediaInfo
from coldopen.models.protocols import SpeechDetector
from coldopen.store.cache import Cache
from coldopen.store.hashing import content_hash

_VERSION = 1  # part of the cache's key: raise it when the same film would get another choice
_LEAST_SPEECH = 1.5 / STEP  # steps; less is a cough or a slip of the detector
_LEAST_SHARE = 0.003  # of all the speech, for the same reason in a long film
_LEAD_SHARE = 0.5  # a preferred feed leads unless it has less than this of the fullest one's speech
_TALKED_OVER = 0.5  # people in one conversation speak at once for less than this share of the time
_SAME_WORDS = 0.5  # the correlation of levels above which two feeds carry the same speech
_SYLLABLE = round(0.4 / STEP)  # steps; slower changes of level say nothing about the words
_CENTRED = 4.0  # dB between left and right, within which a voice is in a stereo picture
_MOST_GAIN = 18.0  # dB by which a faint microphone is raised to match the others


@dataclass(frozen=True)
class SoundChoice:
    feeds: tuple[Feed, ...]  # heard together
    unused_speech: tuple[Feed, ...] = ()  # other speech at the same time: a dub or a commentary
    # When each person speaks, where two or more have a microphone of their own.
    microphones: tuple[tuple[Span, ...], ...] = ()


def choose_sound(
    media: MediaInfo, track: int | None, detector: SpeechDetector, cache: Cache
) -> SoundChoice:
    """The feeds to hear, from all the film's tracks or from the one that is named."""
    tracks = list(range(len(media.audio))) if track is None else [track]
    if sum(audio.channels for number, audio in enumerate(media.audio) if number in tracks) <= 1:
        return SoundChoice((Feed(track or 0),))
    key = ("sound", _VERSION, content_hash(media.path, cache), tracks, detector.name)
    found = cache.json(key, lambda: asdict(_chosen(media, tracks, detector)))
    return SoundChoice(
        tuple(Feed(**feed) for feed in found["feeds"]),
        tuple(Feed(**feed) for feed in found["unused_speech"]),
        tuple(tuple(Span(**span) for span in turns) for turns in found["microphones"]),
    )


def described(media: MediaInfo, choice: SoundChoice) -> str | None:
    """A sentence for the user, if there was anything to choose."""

    def named(feeds: Sequence[Feed]) -> str:
        return " and ".join(
            f"track {f.track}" if f.channel is None else f"channel {f.channel} of track {f.track}"
            for f in feeds
        )

    several = len(media.audio) > 1
    if not several and choice.feeds[0].channel is None:
        return None
    text = f"The sound of {media.path.name}: using {named(choice.feeds)} (from 0)"
    if len(choice.feeds) > 1:
        text += ", mixed, since each has speech of its own"
    if choice.unused_speech:
        text += f"; there is other speech on {named(choice.unused_speech)}"
    return f"{text}." + " Choose a track with --audio-track." * several


def _chosen(media: MediaInfo, tracks: Sequence[int], detector: SpeechDetector) -> SoundChoice:
    heard: list[FeedActivity] = []
    for group in _in_order_of_flags(media, tracks):
        feeds = [feed for track in group for feed in feeds_of(media, track, detector)]
        if len(feeds) == len(tracks) == 1:
            return SoundChoice((feeds[0],))
        found = activities(media, feeds, detector)
        if speaking := [one for one in found if one.speaks.sum() >= _LEAST_SPEECH]:
            return _for_speech(media, speaking)
        heard += found
    return SoundChoice((_without_speech(heard),))


def _in_order_of_flags(media: MediaInfo, tracks: Sequence[int]) -> list[list[int]]:
    """Groups of tracks that may belong together: first the default one's, and commentaries last."""
    audio = media.audio
    ranked = sorted(tracks, key=lambda n: (audio[n].secondary, not audio[n].default))
    main = next((audio[n].language for n in ranked if audio[n].language), None)
    groups: dict[tuple[bool, str | None], list[int]] = {}
    for n in ranked:
        groups.setdefault((audio[n].secondary, audio[n].language or main), []).append(n)
    return list(groups.values())


def _for_speech(media: MediaInfo, speaking: list[FeedActivity]) -> SoundChoice:
    most = max(one.speaks.sum() for one in speaking)
    lead = next(one for one in speaking if one.speaks.sum() >= _LEAD_SHARE * most)
    rivals = [one for one in speaking if one is not lead and _talks_over(one, lead)]
    company = [one for one in speaking if one not in rivals]
    used = _needed(company)
    # A recorder's mix of all the microphones has the most speech, and tells nobody apart.
    people = _needed(sorted(company, key=lambda one: one.speaks.sum()))
    turns = [speech_spans(own.astype(np.float32), media.duration) for own in _turns(people)]
    feeds = _balanced(used) if len(used) > 1 else [_with_other_side(media, used[0], company)]
    return SoundChoice(
        tuple(sorted(feeds, key=lambda feed: (feed.track, feed.channel))),
        tuple(one.feed for one in rivals),
        tuple(map(tuple, turns)) if len(turns) > 1 else (),
    )


def _talks_over(one: FeedActivity, other: FeedActivity) -> bool:
    """Whether the two speak at once, and say different things."""
    both = one.speaks & other.speaks
    if both.sum() < _TALKED_OVER * min(one.speaks.sum(), other.speaks.sum()):
        return False
    window = np.full(_SYLLABLE, 1 / _SYLLABLE)
    a, b = ((x.levels - np.convolve(x.levels, window, "same"))[both] for x in (one, other))
    return bool(a @ b < _SAME_WORDS * np.linalg.norm(a) * np.linalg.norm(b))


def _needed(feeds: Sequence[FeedActivity]) -> list[FeedActivity]:
    """The feeds without each one, from the last, whose speech the rest have too."""
    kept = list(feeds)
    least = max(_LEAST_SPEECH, _LEAST_SHARE * max(one.speaks.sum() for one in feeds))
    for one in reversed(feeds):
        others = [other for other in kept if other is not one]
        if others and one.own_speech(others).sum() < least:
            kept = others
    return kept


def _turns(feeds: Sequence[FeedActivity]) -> list[np.ndarray]:
    return [one.own_speech([other for other in feeds if other is not one]) for one in feeds]


def _balanced(feeds: Sequence[FeedActivity]) -> list[Feed]:
    """Each microphone with the gain that brings its own speaker up to the loudest."""
    levels = [
        float(np.median(one.voice_levels[own]))
        for one, own in zip(feeds, _turns(feeds), strict=True)
    ]
    return [
        replace(one.feed, gain=round(10 ** (min(max(levels) - level, _MOST_GAIN) / 20), 2))
        for one, level in zip(feeds, levels, strict=True)
    ]


def _with_other_side(media: MediaInfo, used: FeedActivity, company: Sequence[FeedActivity]) -> Feed:
    """The whole track, if it is a wide stereo mix with the speech in its middle."""
    track = used.feed.track
    sides = [one for one in company if one.feed.track == track]
    if media.audio[track].channels == len(sides) == 2:
        left, right = (side.levels[used.speaks] for side in sides)
        if np.median(np.abs(left - right)) < _CENTRED:
            return Feed(track)
    return used.feed


def _without_speech(heard: Sequence[FeedActivity]) -> Feed:
    """The first track with anything on it, but for a channel of timecode or tone."""
    for track, group in groupby(heard, lambda one: one.feed.track):
        feeds = list(group)
        if live := [one for one in feeds if not (one.is_dead or one.is_signal)]:
            return live[0].feed if any(one.is_signal for one in feeds) else Feed(track)
    return Feed(heard[0].feed.track)
