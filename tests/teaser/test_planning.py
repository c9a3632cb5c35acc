import shutil
from itertools import combinations

import cv2
import numpy as np
import pytest
from clips import make_film, make_sound, shot_colour, shot_images, tone, write_film
from fakes import FakeWriter, fake_models
from stories import EVERY, RATE, SENTENCES, SHOT, SPOKEN, spoken_film, subtitle_file

import coldopen
from coldopen.core.pictures import WHOLE
from coldopen.core.spans import Span
from coldopen.edit.conform import conform
from coldopen.edit.views import views_of
from coldopen.models.writing_finder import PaddleWritingFinder


def clips_of(plan):
    return [clip for beat in plan.beats for clip in beat.clips]


def of_kind(plan, kind):
    return [beat for beat in plan.beats if beat.kind == kind and beat.text]


def assert_shown_once(plan):
    for one, other in combinations(clips_of(plan), 2):
        assert one.source != other.source or one.span.overlap(other.span) < 0.002


@pytest.mark.parametrize("length", [15, 30, 60])
def test_a_teaser_has_its_length_shape_and_pace(project, length):
    teaser = project.teaser(length=length)
    plan = teaser.plan

    assert teaser.timeline.seconds == pytest.approx(length, rel=0.06)
    assert of_kind(plan, "narration")[0].text == plan.premise.subject
    assert of_kind(plan, "narration")[-1].text.endswith("?")
    assert (plan.beats[-1].kind, plan.beats[-1].text) == ("title", "The Last Keeper")
    assert len(of_kind(plan, "quote")) >= {15: 1, 30: 1, 60: 2}[length]
    assert len(of_kind(plan, "narration")) == {15: 2, 30: 2, 60: 3}[length]
    assert sum(c.length for b in plan.beats if not b.text for c in b.clips) < 0.12 * length
    assert 20 <= 100 * (len(clips_of(plan)) - 1) / length <= 35
    assert_shown_once(plan)
    for clip in (c for beat in plan.beats if beat.kind != "quote" for c in beat.clips):
        assert 1.499 <= clip.length <= 6.001
        assert clip.start // SHOT == (clip.end - 0.001) // SHOT


def test_the_number_of_threads_changes_no_choice(film, tmp_path, monkeypatch):
    def chosen(threads):
        monkeypatch.setenv("COLDOPEN_CACHE", str(tmp_path / f"cache{threads}"))
        models = fake_models()
        models.threads = threads
        subtitles, folder = film.with_suffix(".srt"), tmp_path / "out"
        project = coldopen.open(film, subtitles=subtitles, models=models, folder=folder)
        teaser = project.teaser(length=30, aspect="1:1")
        return clips_of(teaser.plan), [cut.scenes for cut in teaser.timeline.cuts]

    assert chosen(1) == chosen(4)


def test_quotes_under_a_known_title_need_no_writer(project, models):
    plan = project.teaser(length=15, style="quotes").plan
    assert of_kind(plan, "quote") and plan.title == "The Last Keeper"
    assert not models.writer.chats


def test_a_thumbnail_with_the_users_words_needs_no_writer(film, models, tmp_path):
    untitled = shutil.copy(film, tmp_path / "a.mp4")
    project = coldopen.open(untitled, subtitles=film.with_suffix(".srt"), models=models)
    assert project.thumbnail("Storm").is_file() and project.cover_subject
    assert not models.writer.chats


def test_greetings_sponsors_and_the_ending_stay_out(project):
    beats = project.teaser(length=60).plan.beats
    said = " ".join(text for b in beats for text in [b.text, *(e.text for e in b.evidence)])
    for word in ("welcome", "Brightsock", "subscribe", "collapsed"):
        assert word not in said


def test_quotes_are_whole_sentences_cut_in_pauses_and_in_sync(project):
    for beat in of_kind(project.teaser(length=60).plan, "quote"):
        rows = [row for row, sentence in enumerate(SENTENCES) if sentence in beat.text]
        assert beat.text == " ".join(SENTENCES[rows[0] : rows[-1] + 1])
        start, end = rows[0] * EVERY + 0.7, rows[-1] * EVERY + 0.7 + SPOKEN
        assert beat.sound is None
        assert start - 0.7 <= beat.clips[0].start < start
        assert end < beat.clips[-1].end <= end + 0.7


def test_a_quote_that_would_open_on_a_flash_gets_a_cutaway(tmp_path, models):
    film = spoken_film(tmp_path / "f.mp4", shots=[0.9, *[SHOT] * 20, 4.1])
    project = coldopen.open(film, subtitles=film.with_suffix(".srt"), models=models)
    # The fake transcriber hears the second sentence's words in the first's sound, which moves it.
    teaser = project.teaser(length=30, style="quotes", exclude=[(0, 10)])

    assert all(beat.sound for beat in of_kind(teaser.plan, "quote"))
    assert min(cut.frames / teaser.timeline.rate for cut in teaser.timeline.cuts) >= 0.6
    assert_shown_once(teaser.plan)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "We burned our own furniture.",
        "Napoleon built the lighthouse at Skerry Point.",
        "The lighthouse at Skerry Point was built in 1999.",
        "Dragons guard enormous treasure beneath distant mountains.",
        "word " * 200,
    ],
)
def test_bad_writing_is_never_spoken_and_never_ends_the_job(project, reply):
    notes = "\n".join(f"{field}: {reply}" for field in ("Subject", "Problem", "Question"))
    project.models.writer = FakeWriter(lambda chat: notes)
    lines = of_kind(project.teaser(length=30).plan, "narration")

    assert lines
    assert all(beat.text in SENTENCES for beat in lines)


def test_excluded_ranges_give_no_words_pictures_or_sound(project):
    plan = project.teaser(length=30, exclude=["0:10-0:40", (60, 70)]).plan
    used = [
        part
        for beat in plan.beats
        for part in [*beat.clips, *beat.evidence, *beat.alternatives, *filter(None, [beat.sound])]
    ]
    rooms = [clip.room for clip in clips_of(plan) if clip.room]
    for part in [*used, *rooms, *plan.bed.excerpts]:
        assert part.span.overlap(Span(10, 40)) + part.span.overlap(Span(60, 70)) < 0.002


def test_a_prompt_steers_the_words(project):
    def script(**brief):
        return " ".join(beat.text for beat in project.script(length=15, **brief))

    assert "Seabirds" not in script()
    assert "Seabirds" in script(prompt="seabirds that nest on cliffs")


def test_takes_differ_in_words_and_pictures(project):
    takes = [teaser.plan for teaser in project.takes(3, length=20)]
    assert len({of_kind(plan, "quote")[0].text for plan in takes}) == 3
    assert len({tuple(clip.start for clip in clips_of(plan)) for plan in takes}) == 3


@pytest.mark.parametrize(("style", "absent"), [("narrated", "quote"), ("quotes", "narration")])
def test_styles(project, style, absent):
    teaser = project.teaser(length=30, style=style)
    assert not of_kind(teaser.plan, absent)
    assert teaser.timeline.seconds == pytest.approx(30, rel=0.06)


def test_another_language_gets_its_own_quotes_and_no_english_voice(tmp_path):
    spanish = [f"El faro número {n} guía a los barcos en la noche más oscura." for n in range(14)]
    film, models = spoken_film(tmp_path / "El faro.mp4", spanish), fake_models(spanish, "es")
    teaser = coldopen.open(film, models=models).teaser(length=20)

    assert teaser.timeline.seconds == pytest.approx(20, rel=0.06)
    assert of_kind(teaser.plan, "quote")
    assert not models.voice().spoken
    assert not models.writer.chats


def test_a_film_without_speech_gets_a_montage_on_its_own_sound(tmp_path, models):
    models.detector.detect = lambda sound: np.zeros(len(sound) // 512, "f4")
    hum = tone(60, 110, RATE)
    film = make_film(tmp_path / "IMG_0042.mp4", [4] * 15, rate=10, sound=hum, sound_rate=RATE)
    teaser = coldopen.open(film, models=models).teaser()

    [beat] = teaser.plan.beats
    assert (beat.text, beat.sound.length) == ("", pytest.approx(20))
    assert len(beat.clips) >= 5
    assert not models.writer.chats
    assert_shown_once(teaser.plan)


def test_black_is_never_shown_and_a_line_finds_its_picture(tmp_path, models):
    shots = [(4, "black"), (4, "green"), (4, "black"), (4, "blue"), (4, "red"), (4, "yellow")]
    film = make_film(tmp_path / "IMG_1.mp4", shots, rate=10)
    script = tmp_path / "words.txt"
    script.write_text("The rocks are all red. The sea is so blue.")
    plan = coldopen.open(film, models=models).teaser(script=script).plan

    assert [[clip.start // 4 for clip in beat.clips] for beat in plan.beats] == [[4], [3]]


def test_a_shot_with_a_title_over_it_is_passed_over(tmp_path, models):
    def images():
        for shot in range(12):
            for image in shot_images(5, shot_colour(shot), seed=shot, rate=10, size=(480, 270)):
                words = "" if shot % 3 else "A FILM BY MARA"
                font = cv2.FONT_HERSHEY_SIMPLEX
                yield cv2.putText(image, words, (70, 145), font, 1.3, (255, 255, 255), 3)

    film = write_film(tmp_path / "f.mp4", images(), rate=10, size=(480, 270))
    models.writing_finder = PaddleWritingFinder(threads=1)
    plan = coldopen.open(film, models=models).teaser(length=15).plan

    assert [clip for clip in clips_of(plan) if clip.span.middle // 5 % 3 == 0] == []


def test_one_long_still_gets_pushes_and_no_second_twice(tmp_path, models):
    film = spoken_film(tmp_path / "f.mp4", shots=[len(SENTENCES) * EVERY], speed=0)
    project = coldopen.open(film, subtitles=film.with_suffix(".srt"), models=models)
    teaser = project.teaser(length=30, style="narrated")

    assert teaser.timeline.seconds == pytest.approx(30, rel=0.06)
    assert all(clip.crop.push > 0 for clip in clips_of(teaser.plan))
    assert_shown_once(teaser.plan)


def test_several_films_all_feed_the_teaser(film, tmp_path, models):
    bees = [f"{who} carry pollen across the {n} summer meadow." for who, n in _BEES]
    other = spoken_film(tmp_path / "bees.mp4", bees, size=(90, 160), rate=12)
    subtitles = [film.with_suffix(".srt"), other.with_suffix(".srt")]
    plan = coldopen.open(film, other, subtitles=subtitles, models=models).teaser(length=60).plan

    assert {part.source for beat in plan.beats for part in beat.evidence} == {0, 1}
    upright = [clip for clip in clips_of(plan) if clip.source == 1]
    assert upright
    timeline = conform(plan, models)
    windows = [views_of(cut, timeline)[0].window for cut in timeline.cuts if cut.source == 1]
    assert all(WHOLE.share_in(window) > 0.99 for window in windows)


_BEES = [("Bees", "wide"), ("Moths", "dark"), ("Wasps", "dry"), ("Beetles", "wet")]


def test_the_bed_is_the_films_speechless_sound_or_else_generated(project, tmp_path, models):
    assert project.teaser(length=15).plan.bed.generated

    music = tone(20, 110, RATE, 0.011) * (1 + tone(20, 3, RATE, 0.2))
    sound = np.concatenate([tone(20, 300, RATE, 0.15), music] * 2)
    film = make_film(tmp_path / "f.mp4", [5] * 16, rate=10, sound=sound, sound_rate=RATE)
    bed = coldopen.open(film, models=models).teaser(length=20).plan.bed
    assert bed.excerpts
    for excerpt in bed.excerpts:
        assert not excerpt.span.overlap(Span(0, 20.3)) + excerpt.span.overlap(Span(39.7, 60.3))


def test_a_voiceover_plays_unbroken_over_pictures(project, tmp_path):
    pause = np.zeros(RATE // 2, "f4")
    sound = np.concatenate([pause, tone(3.5, 180, RATE), pause, pause, tone(4, 190, RATE), pause])
    teaser = project.teaser(voiceover=make_sound(tmp_path / "me.wav", sound, RATE))
    first, second = of_kind(teaser.plan, "narration")

    assert teaser.plan.sources[first.sound.source].role == "voiceover"
    assert first.sound.start < 0.5 < 4.0 < first.sound.end == second.sound.start < 5.0
    assert sum(clip.length for clip in second.clips) == pytest.approx(second.sound.length, abs=0.01)
    assert not project.models.voice().spoken


def test_regenerating_a_silent_film_keeps_typed_lines_and_changes_pictures(tmp_path, models):
    teaser = coldopen.open(make_film(tmp_path / "f.mp4", [4] * 12, rate=10), models=models).teaser()
    teaser.plan.beats[0].text = "A line of my own."
    [beat] = teaser.regenerate().plan.beats

    assert beat.text == "A line of my own."
    assert beat.clips != teaser.plan.beats[0].clips


def test_regenerating_keeps_locked_beats_and_changes_the_rest(project):
    teaser = project.teaser(length=30)
    locked = teaser.plan.beats[0]
    locked.locked = True
    again = teaser.regenerate()

    assert again.plan.beats[0] == locked
    assert of_kind(again.plan, "quote")[-1].text != of_kind(teaser.plan, "quote")[-1].text
    assert again.plan.beats[-1].kind == "title"
    assert again.timeline.seconds == pytest.approx(30, rel=0.1)
    assert_shown_once(again.plan)


@pytest.mark.parametrize("kind", ["documentary", "lesson"])
def test_the_link_is_a_plain_fact_of_the_films(project, kind):
    project.correct_premise(kind=kind)
    _, link, _ = (beat.text for beat in project.script(length=60) if beat.kind == "narration")
    assert link in SENTENCES


def test_a_narrator_reads_from_each_of_several_films(film, tmp_path, models):
    bees = [f"{who} carry pollen across the {n} summer meadow." for who, n in _BEES]
    files = film.with_suffix(".srt"), subtitle_file(tmp_path / "bees.vtt", bees)
    beats = coldopen.open(*files, models=models).script(length=60, style="narrated")

    assert {cited.source for beat in beats for cited in beat.evidence} == {0, 1}
    assert not [beat for beat in beats if beat.kind == "quote"]
