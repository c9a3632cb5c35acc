import re
import shutil
import subprocess
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from clips import make_film, make_sound, tone
from render.reels import NOISE, clip, decibels, line, plan_of, quote, title

from coldopen.edit.conform import conform
from coldopen.render.loudness import RATE, gain, limiting, loudness, measure
from coldopen.render.mix import mix, stems
from coldopen.render.pad import pad
from coldopen.render.video import render


def stereo(sound):
    return np.stack([sound, sound], axis=1)


def test_the_meter_reads_the_standards_test_signals():
    assert loudness(stereo(tone(5, 1000, level=gain(-23)))) == pytest.approx(-23, abs=0.1)
    assert loudness(stereo(tone(0.2, 1000, level=gain(-23)))) == pytest.approx(-23, abs=0.1)
    gated = np.concatenate(
        [tone(s, 1000, level=gain(db)) for s, db in ((2, -36), (20, -23), (2, -36))]
    )
    assert loudness(stereo(gated)) == pytest.approx(-23, abs=0.1)
    between = 0.5 * np.sin(np.pi / 2 * np.arange(4800) + np.pi / 4) * np.hanning(4800)
    assert measure([stereo(between.astype("f4"))], peak=True).true_peak == pytest.approx(
        -6, abs=0.1
    )


def test_the_limiter_holds_peaks_and_leaves_the_rest():
    sound = stereo(tone(1, level=0.2))
    sound[24000:24050] *= 8
    gains = np.concatenate(list(limiting(np.array_split(sound, 7), -2)))
    assert measure([sound * gains], peak=True).true_peak == pytest.approx(-2, abs=0.1)
    assert gains[:23000] == pytest.approx(1) and np.abs(np.diff(gains[:, 0])).max() < 0.003


def test_lines_and_quotes_are_levelled_and_the_stems_add_up(film, models):
    beats = quote("Loud", clip(1, 4)), quote("Soft", clip(26, 29)), line(8, clip(10, 13.2))
    timeline = conform(plan_of(film, *beats, bed={"generated": True}), models)
    voice, quotes, bed = stems(timeline)
    parts = quotes[: 3 * RATE], quotes[3 * RATE : 6 * RATE], voice[round(6.3 * RATE) : 9 * RATE]
    assert np.ptp([loudness(part) for part in parts]) < 0.5
    assert np.abs(voice + quotes + bed - mix(timeline)).max() < 1e-5
    assert not quotes[6 * RATE :].any()


def test_the_pieces_of_one_quote_keep_their_balance(film, models):
    timeline = conform(
        plan_of(film, quote("Loud", clip(1, 3)), quote("Soft", clip(26, 28))), models
    )
    first, second = timeline.sounds
    sound = mix(replace(timeline, sounds=(first, replace(second, beat=first.beat))))
    assert decibels(sound, 0.5, 1.5) > decibels(sound, 2.5, 3.5) + 6
    assert decibels(sound, 1.97, 1.99) == pytest.approx(decibels(sound, 0.5, 1.5), abs=2)


def test_a_longer_teaser_is_rendered_in_no_more_memory(film, models, tmp_path):
    def peak(count):
        beats = [quote("", clip(index % 4, index % 4 + 2)) for index in range(count)]
        timeline = conform(plan_of(film, *beats, bed={"excerpts": [clip(1, 5)]}), models)
        tracemalloc.start()
        try:
            render(timeline, tmp_path / f"{count}.mp4", threads=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(16) < peak(4) + 4e6  # one copy of the added sound would take 9 MB


def test_the_bed_loops_ducks_rises_and_ends_without_a_click(film, models, tmp_path):
    music = make_sound(tmp_path / "music.wav", np.r_[tone(2.5, 110), np.zeros(RATE)])
    beats = line(8, clip(0, 3.2)), line("", clip(5, 9)), line(8, clip(10, 13.2)), title("End")
    excerpts = [clip(0, 3.5, source=1), clip(0.3, 2.4, source=1)]
    plan = plan_of([film, music], *beats, bed={"excerpts": excerpts})
    voice, _, bed = stems(conform(plan, models))
    assert np.abs(np.diff(bed, 2, axis=0)).max() < 1e-3 and np.abs(bed[[0, -1]]).max() < 1e-4
    assert np.abs(np.diff(voice, 2, axis=0)).max() < 2e-3

    plan.bed.excerpts = plan_of(film, *beats, bed={"excerpts": [clip(1, 5)]}).bed.excerpts
    voice, _, bed = stems(conform(plan, models))
    under, between, titled = decibels(bed, 1, 3), decibels(bed, 4.5, 6.5), decibels(bed, 11.3, 11.6)
    assert between - under == pytest.approx(9, abs=1) and titled > between + 1
    assert loudness(voice) - loudness(bed[RATE : 3 * RATE]) == pytest.approx(16, abs=1)


def test_the_plans_levels_move_and_mute_tracks(film, models):
    def tracks(**levels):
        beats = quote("Hi", clip(1, 3)), line(5, clip(10, 12.2))
        return stems(conform(plan_of(film, *beats, bed={"generated": True}, levels=levels), models))

    def balance(parts):
        return loudness(parts.quotes) - loudness(parts.voice)

    changed = tracks(quotes=-6, bed=-60)
    assert balance(tracks()) - balance(changed) == pytest.approx(6, abs=0.2)
    assert not changed.bed.any()


def test_sound_that_runs_on_under_a_title_has_no_dip(film, models):
    beats = quote("", clip(21, 23), sound=clip(1, 3)), title("End", sound=clip(3, 6))
    sound = mix(conform(plan_of(film, *beats), models))
    assert decibels(sound, 1.99, 2.01) == pytest.approx(decibels(sound, 1, 1.5), abs=3)
    assert decibels(sound, 4.9, 5) < decibels(sound, 1, 1.5) - 20


@pytest.mark.parametrize("sound", [None, np.zeros(2 * RATE), NOISE[: 2 * RATE] / 2000])
def test_silence_stays_silent(tmp_path, models, sound):
    silent = make_film(tmp_path / "silent.mov", [2], size=(64, 36), sound=sound)
    bed = {"excerpts": [] if sound is None else [clip(0, 2)]}
    assert (
        np.abs(mix(conform(plan_of(silent, quote("", clip(0, 2)), bed=bed), models))).max() < 1e-3
    )


def test_the_pad_is_seeded_steady_and_seamless():
    sound = pad(1)
    assert (sound == pad(1)).all() and np.abs(sound - pad(2)).max() > 0.1
    assert np.ptp([decibels(sound, time, time + 2) for time in range(0, 48, 2)]) < 8
    assert np.abs(sound[0] - sound[-1]).max() <= np.abs(np.diff(sound, axis=0)).max()


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg command as a second meter")
@pytest.mark.parametrize("target", [-16, -23])
def test_the_finished_file_meets_the_loudness_even_from_spiky_sound(tmp_path, models, target):
    beat = np.exp(-(np.arange(6 * RATE) % 12000) / 250)
    drums = np.random.default_rng(1).standard_normal(6 * RATE) * (0.2 * beat + 0.004)
    spiky = make_film(tmp_path / "drums.mov", [6], size=(64, 36), sound=drums)
    plan = plan_of(spiky, quote("", clip(0, 6)), delivery={"loudness": target})
    path = render(conform(plan, models), tmp_path / "teaser.mp4")
    command = ["ffmpeg", "-nostats", "-i", path, "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True).stderr.split("Summary")[-1]
    assert float(re.search(r"I: +(\S+)", summary)[1]) == pytest.approx(target, abs=0.5)
    assert float(re.search(r"Peak: +(\S+)", summary)[1]) < -1
