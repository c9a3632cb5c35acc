from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from clips import make_film, make_sound, tone
from hypothesis import given
from hypothesis import strategies as st
from render.reels import clip, line, plan_of, quote, shown, title

from coldopen.core.errors import PlanError
from coldopen.core.plan import Clip
from coldopen.core.spans import Span
from coldopen.edit.conform import conform
from coldopen.edit.fitting import Fitter
from coldopen.media.probe import MediaInfo, VideoInfo

WORDS = [
    {"start": 11.15 + index, "end": 11.85 + index, "text": f" {text}"}
    for index, text in enumerate(["One", "two", "three", "four."])
]
TEXT = "One two three four."


def captioned(timeline):
    return " ".join(text for caption in timeline.captions for text in caption.lines)


def heard(timeline):
    return [(round(s.start, 2), round(s.start + s.frames / 25, 2)) for s in timeline.sounds]


def test_clips_that_hold_their_line_stand_as_they_are(film, models):
    timeline = conform(plan_of(film, line(4, clip(1, 4), clip(6, 8)), title("End")), models)
    assert shown(timeline) == [(1, 4), (6, 8)]
    assert [(mark.at, mark.frames) for mark in timeline.marks] == [(0, 125), (125, 75)]
    assert [(sound.at, sound.frames) for sound in timeline.sounds] == [(6, 36)]


def test_a_shorter_line_drops_a_clip_rather_than_flash_it(film, models):
    plan = plan_of(film, line(4, clip(1, 4), clip(6, 8), cut_for="A longer line."))
    assert shown(conform(plan, models)) == [(1, 3.12)]


def test_a_longer_line_grows_in_its_room_and_then_takes_alternatives(film, models):
    spares = [clip(20, 23, (20, 25)), clip(30, 33, (30, 35))]
    longer = line(18, clip(1, 3, (0, 5)), alternatives=spares, cut_for="Short.")
    timeline = conform(plan_of(film, longer, line(2, clip(20, 25))), models)
    assert shown(timeline) == [(0, 5), (30, 32.16), (20, 25)]


def test_what_a_user_trimmed_off_a_clip_does_not_come_back(film, models, caplog):
    trimmed = line(9, clip(1, 3, (0, 5)), alternatives=[clip(30, 33, (30, 35))])
    timeline = conform(plan_of(film, trimmed | {"cut_for": trimmed["text"]}), models)
    assert shown(timeline) == [(1, 3), (30, 31.92)]
    assert "beat 1 are too short" in caplog.text


def test_without_room_a_clip_stays_in_its_shot_and_other_shots_follow(film, models):
    timeline = conform(plan_of(film, line(20, clip(6, 8)), line(2, clip(10, 15))), models)
    assert shown(timeline) == [(5, 10), (15, 17.88), (10, 15)]


def test_a_new_line_without_clips_gets_pictures(film, models):
    timeline = conform(plan_of(film, line(2, clip(5, 10)), line(5)), models)
    assert shown(timeline) == [(5, 10), (10, 12.48)]


def test_a_film_too_short_for_its_line_repeats_with_a_warning(tmp_path, models, caplog):
    short = make_film(tmp_path / "short.mp4", [2], size=(160, 90))
    timeline = conform(plan_of(short, line(12, clip(0, 2))), models)
    assert sum(cut.frames for cut in timeline.cuts) == timeline.frames == 125
    assert "shown twice" in caplog.text


def test_a_breath_is_pictures_alone(film, models):
    timeline = conform(plan_of(film, line("", clip(1, 3))), models)
    assert (timeline.frames, timeline.sounds, timeline.captions) == (50, (), ())


RATES = st.sampled_from([Fraction(24000, 1001), Fraction(25), Fraction(30000, 1001), Fraction(60)])


@given(RATES, RATES, st.lists(st.integers(0, 19), min_size=2, max_size=5, unique=True), st.data())
def test_refitting_is_exact_and_never_flashes_or_repeats(own, rate, places, data):
    cuts = [round(shot * 5.3 * own) / float(own) for shot in range(21)]
    shots = [Span(cuts[index], cuts[index + 1]) for index in range(20)]
    video = VideoInfo(16, 9, 16, 9, Fraction(1), own, False, None, False, "h264", end=cuts[-1])

    def within(_, span):
        near = (shot for shot in shots if shot.overlap(span))
        return [Span(max(shot.start, span.start), min(shot.end, span.end)) for shot in near]

    def inside(shot):
        start = shot.start + data.draw(st.floats(0, 3))
        room = data.draw(st.sampled_from([None, (round(shot.start, 3), round(shot.end, 3))]))
        return Clip(**clip(start, min(shot.end, start + data.draw(st.floats(1.5, 5))), room))

    footage = Fitter([MediaInfo(Path("x"), cuts[-1], None, video, ())], rate, within)
    other, *takes = footage.in_use = [footage.take(inside(shots[place])) for place in places]
    frames = round(data.draw(st.floats(1.2, 40)) * rate)
    spares = [inside(shots[place]) for place in data.draw(st.lists(st.integers(0, 19), max_size=3))]
    fitted = footage.fit(takes, frames, spares, None)

    assert sum(take.frames for take in fitted) == frames
    for take in fitted:
        first, last = take.start + 0.001, take.start + (take.frames - 0.75) / rate
        assert any(shot.start <= first and last < shot.end for shot in shots)
        assert take.frames / rate >= 0.9
        assert take.start * own == pytest.approx(round(take.start * own))
    for one, another in combinations([other, *fitted], 2):
        assert footage.span(one).overlap(footage.span(another)) < 0.6 / rate


@pytest.mark.parametrize("sound", [None, clip(11, 15)])
def test_trimming_a_quotes_clip_trims_its_sound_and_caption(film, models, sound):
    timeline = conform(plan_of(film, quote(TEXT, clip(12, 14), sound=sound, words=WORDS)), models)
    assert heard(timeline) == shown(timeline) == [(12, 14)]
    assert captioned(timeline) == "two three"


def test_a_short_word_timed_just_outside_the_cut_stays_in_the_caption(film, models):
    words = [{"start": 10.9, "end": 11, "text": " I"}, *WORDS]
    timeline = conform(plan_of(film, quote(f"I {TEXT}", clip(11.04, 15), words=words)), models)
    assert captioned(timeline) == f"I {TEXT}"


def test_trimming_a_quotes_sound_trims_its_picture(film, models):
    plan = plan_of(film, quote(TEXT, clip(11, 15), sound=clip(12, 15), words=WORDS))
    timeline = conform(plan, models)
    assert heard(timeline) == shown(timeline) == [(12, 15)]


def test_a_longer_quote_is_listened_to_for_the_words_that_it_gains(film, models):
    timeline = conform(plan_of(film, quote(TEXT, clip(11, 19), words=WORDS)), models)
    assert captioned(timeline) == TEXT + " The lighthouse at Skerry Point was built in 1887."


def test_an_unedited_quote_is_not_listened_to(film, models):
    conform(plan_of(film, quote(TEXT, clip(11, 15), words=WORDS)), models)
    assert models.careful_transcriber.heard == 0


def test_editing_a_quotes_text_changes_only_its_caption(film, models):
    timeline = conform(
        plan_of(film, quote("One too, three four!", clip(11, 15), words=WORDS)), models
    )
    assert (heard(timeline), captioned(timeline)) == ([(11, 15)], "One too, three four!")
    assert timeline.captions[0].start == pytest.approx(0.07, abs=0.04)


def test_the_speaker_is_in_sync_on_both_sides_of_a_cutaway_of_any_length(film, models):
    clips = clip(11, 12), clip(30, 31, (30, 35)), clip(13.6, 15)
    timeline = conform(plan_of(film, quote(TEXT, *clips, sound=clip(11, 15), words=WORDS)), models)
    assert shown(timeline) == [(11, 12), (30, 31.6), (13.6, 15)]
    assert heard(timeline) == [(11, 15)]


def test_a_title_takes_up_a_montages_sound_at_the_very_frame(film, models):
    montage = quote("", clip(1, 2.01), clip(6, 7.01), clip(11, 12.01), sound=clip(20, 23.03))
    timeline = conform(plan_of(film, montage, title("End", sound=clip(23.03, 26.03))), models)
    assert heard(timeline) == [(20, 23), (23, 26)]


def test_a_voice_over_is_not_spoken_and_its_clips_fit_it(film, models, tmp_path):
    recording = make_sound(tmp_path / "me.wav", tone(6))
    beat = line("My own words.", clip(1, 3, (0, 5)), sound=clip(1, 4, source=1))
    timeline = conform(plan_of([film, recording], beat), models)
    assert (shown(timeline), heard(timeline)) == ([(1, 4)], [(1, 4)])
    assert not models.voice().spoken


@pytest.mark.parametrize(
    ("beat", "message"),
    [
        (line(2, clip(1, 3), clip(38, 45)), r'beat 2, clip 2, "end" is 45, past the end of .* 40'),
        (line(2, clip(50, 55)), r'beat 2, clip 1, "start" is 50, past the end'),
        (line(2, clip(5, 5)), r'beat 2, clip 1, "end" is 5, and should be after "start"'),
        (line(2, clip(1, 3, source=7)), r'beat 2, clip 1, "source" is 7'),
        (line(2, clip(0, 1, source=1)), r'beat 2, clip 1, "source" has no picture'),
        (quote("Hi", sound=clip(39, 42)), r'beat 2, "sound", "end" is 42'),
        (quote("Hi"), r'beat 2, "clips" is empty'),
        (line(20_000), "limit of 15 minutes"),
    ],
)
def test_mistakes_name_the_beat_and_the_field(film, models, tmp_path, beat, message):
    music = make_sound(tmp_path / "music.wav", tone(1))
    with pytest.raises(PlanError, match=message):
        conform(plan_of([film, music], title("Fine"), beat), models)
    assert not models.voice().spoken


def test_an_end_rounded_past_the_film_is_clamped(film, models):
    assert shown(conform(plan_of(film, quote("", clip(38, 40.05))), models)) == [(38, 40)]
