import json
from dataclasses import replace

import numpy as np
import pytest
from clips import make_film, make_sound, tone
from fakes import STORY, FakeTranscriber, fake_models
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from coldopen.analysis.speech import soundtrack, transcribing
from coldopen.analysis.speech.glossary import Glossary
from coldopen.analysis.speech.hearing import LOUDNESS_STEP, Hearing
from coldopen.analysis.speech.rehearing import _passages
from coldopen.analysis.speech.snapping import snapped
from coldopen.analysis.speech.windows import Window, packed, stitched
from coldopen.cli.app import app
from coldopen.core.errors import InputError
from coldopen.core.spans import Span, merged
from coldopen.core.transcript import Transcript, Word
from coldopen.media.probe import probe
from coldopen.models.catalogue import Models
from coldopen.models.whisper import UnknownLanguageError
from coldopen.store.cache import Cache

RATE = 16_000


def bursts(count, pause=2):
    """Four seconds of "speech" after each pause, no two alike."""
    silence = np.zeros(pause * RATE, "f4")
    parts = [part for i in range(count) for part in (silence, tone(4, 200 + 7 * i, RATE))]
    return np.concatenate([*parts, silence])


@pytest.fixture
def hear(tmp_path, models):
    def hear(sound=None, name="a.wav", models=models, **options):
        if not (tmp_path / name).exists():
            make_sound(tmp_path / name, bursts(3) if sound is None else sound, RATE)
        return Hearing(probe(tmp_path / name), models, Cache(), corrections=tmp_path, **options)

    return hear


def texts(hearing):
    return [sentence.text for sentence in hearing.transcript.sentences]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_long_sound_is_decoded_once_and_then_let_go(hear, monkeypatch):
    spans, read = [], soundtrack.read_sound
    monkeypatch.setattr(
        soundtrack, "read_sound", lambda m, span, **how: spans.append(span) or read(m, span, **how)
    )
    hearing = hear(bursts(8, pause=100))
    assert hearing.transcript.speakers
    assert [span.start for span in spans] == [0, 240, 480, 720]
    hearing.soundtrack.read(Span(0, 1))
    assert len(spans) == 5


def test_words_keep_their_times_across_pauses_windows_and_chunks(hear, models):
    hearing = hear(bursts(20, pause=10))
    assert texts(hearing) == list(STORY * 2)
    starts = [10 + 14 * index for index in range(20)]
    assert [s.start for s in hearing.transcript.sentences] == pytest.approx(starts, abs=0.04)
    assert [s.end - 4 for s in hearing.transcript.sentences] == pytest.approx(starts, abs=0.04)
    assert models.transcriber.heard == 4  # of 290 s, only the speech
    assert hearing.loudness[round(278 / LOUDNESS_STEP)] == pytest.approx(-13.5, abs=0.5)
    assert hearing.loudness[round(270 / LOUDNESS_STEP)] < -80


def test_an_interrupted_run_goes_on_part_way(hear, models, monkeypatch):
    monkeypatch.setattr(transcribing, "BATCH", 1)
    transcriber, whole = models.transcriber, models.transcriber.transcribe

    def interrupted(windows, language):
        if transcriber.heard == 2:
            raise KeyboardInterrupt
        return whole(windows, language)

    transcriber.transcribe = interrupted
    with pytest.raises(KeyboardInterrupt):
        texts(hear(bursts(20)))
    transcriber.transcribe = whole
    assert texts(hear()) == texts(hear()) == list(STORY * 2)
    assert transcriber.heard == 4


def test_a_faint_recording_is_heard(hear):
    assert texts(hear(bursts(3) / 100)) == list(STORY[:3])


def test_silence_has_no_words(hear, models, caplog):
    assert hear(np.zeros(RATE * 5, "f4")).transcript == Transcript(None)
    assert models.transcriber.heard == 0
    assert "Nobody speaks" in caplog.text


def test_a_doubtful_noise_by_itself_is_not_transcribed(hear, models):
    models.detector.detect = lambda sound, detect=models.detector.detect: detect(sound) * 0.8
    hearing = hear(np.concatenate([tone(1, rate=RATE), bursts(1)]))
    assert len(hearing.speech) == 2
    assert texts(hearing) == [STORY[0]]


def test_a_few_unsure_words_are_no_speech(hear, models):
    models.transcriber.transcribe = lambda windows, language: [[Word(1, 2, " Ha.", 0.3)]]
    assert hear(bursts(1)).transcript == Transcript(None)


def test_a_film_without_sound(hear, tmp_path, caplog):
    make_film(tmp_path / "mute.mp4")
    hearing = hear(name="mute.mp4")
    assert (hearing.transcript, hearing.track, hearing.speech) == (Transcript(None), None, [])
    assert "has no sound" in caplog.text
    with pytest.raises(InputError, match="no sound"):
        hear(name="mute.mp4", audio_track=0)


def test_other_languages_than_english_get_the_better_transcriber(hear, models):
    models.transcriber = FakeTranscriber(language="es")
    models.careful_transcriber = FakeTranscriber(["El faro está al norte."], "es")
    assert texts(hear(bursts(1))) == ["El faro está al norte."]


def test_skipped_speech_is_heard_again(hear, models):
    whole = models.transcriber.transcribe
    models.transcriber.transcribe = lambda windows, language: [
        [word for word in words if not 5 < word.end < 9.5] for words in whole(windows, language)
    ]
    assert [round(s.start) for s in hear().transcript.sentences] == [2, 8, 14]


def test_a_full_stop_before_a_small_letter_goes_by_the_pause(hear):
    script = ("It was dark. and cold.", "then it rained", "But we went on.")
    assert texts(hear(models=fake_models(script))) == [
        "It was dark, and cold.",
        "Then it rained.",
        "But we went on.",
    ]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(2, 700)), min_size=1, max_size=20))
def test_windows_hold_all_the_speech(pauses_and_lengths):
    edges = np.cumsum(pauses_and_lengths).reshape(-1, 2) / 10
    speech, film = [Span(*pair) for pair in edges.tolist()], Span(0, edges.max())
    windows = packed(speech, np.zeros(round(film.end / LOUDNESS_STEP), "f4"), film)
    parts = merged(part for window in windows for part in window.parts)
    assert max(window.length for window in windows) <= 30
    for span in speech:
        assert sum(part.overlap(span) for part in parts) == pytest.approx(span.length, abs=0.01)


def test_overlapping_windows_meet_at_a_word_that_both_heard():
    def timed(start, text):
        return [
            Word(start + i / 2, start + i / 2 + 0.5, f" {w}") for i, w in enumerate(text.split())
        ]

    early, late = Window((Span(0, 3),)), Window((Span(1, 5),))
    heard = {
        late: timed(1.1, "Amp as lit. Then she"),
        early: timed(0, "So the lamp was lit, the..."),
    }
    assert "".join(word.text for word in stitched(heard)) == " So the lamp was lit. Then she"


def test_a_pause_is_taken_out_of_the_word_that_took_it_in():
    words = [Word(0.1, 0.9, " Dark."), Word(0.9, 2.3, " Then"), Word(2.3, 2.7, " light.")]
    moved = snapped(words, [Span(0.3, 1.0), Span(2.0, 2.9)], np.zeros(200, "f4"))
    assert [(word.start, word.end) for word in moved] == [(0.3, 1), (2, 2.3), (2.3, 2.9)]


def test_sentences_without_a_pause_part_at_the_quietest_moment():
    loudness = np.zeros(200, "f4")
    loudness[53:56] = -30
    first, second = snapped([Word(0, 1, " Dark."), Word(1, 2, " Light.")], [Span(0, 2)], loudness)
    assert first.end == second.start == 1.09


def test_quotes_are_heard_again_in_one_window_and_once(hear, models):
    better = (
        STORY[0].replace("Skerry", "Skerrie").lower().rstrip("."),
        "Buy two of our pies for tea.",
    )
    models.careful_transcriber = FakeTranscriber(better)
    hearing = hear()
    first, _, third = hearing.transcript.sentences
    checked = hearing.verified([third, first])
    assert checked[0] == third  # too unlike to be the same sentence
    assert checked[1].text == "The lighthouse at skerrie point was built in 1887."
    assert checked[1].span == first.span
    assert hearing.verified([first]) == checked[1:]
    assert models.careful_transcriber.heard == 1
    assert hearing.verified([replace(first, corrected=True)])[0].text == first.text


def test_neighbours_are_heard_again_as_one_passage_that_fits_a_window():
    spans = [Span(start, start + 8.3) for start in (0, 8, 16, 24, 50)]
    assert _passages(spans) == {Span(0, 24.3): spans[:3], spans[3]: spans[3:4], spans[4]: spans[4:]}


def test_a_doubtful_second_hearing_does_not_replace_a_sure_word(hear, models):
    careful = models.careful_transcriber = FakeTranscriber([STORY[0].replace("1887", "1880")])
    careful.transcribe = lambda windows, language, whole=careful.transcribe: [
        [replace(word, confidence=0.4) for word in words] for words in whole(windows, language)
    ]
    hearing = hear()
    assert hearing.verified(hearing.transcript.sentences[:1])[0].text == STORY[0]


@pytest.mark.parametrize(
    "again",
    [
        "Lighthouse at Skerrie Point was built in 1887.",
        "The lighthouse at Skerrie Point was built.",
        "The lighthouse at Skerrie Point was built in 1887. The",
        "night. The lighthouse at Skerrie Point was built in 1887.",
    ],
)
def test_a_second_hearing_neither_loses_nor_gains_words_at_an_edge(hear, models, again):
    models.careful_transcriber = FakeTranscriber([again])
    hearing = hear()
    [checked] = hearing.verified(hearing.transcript.sentences[:1])
    assert checked.text == STORY[0].replace("Skerry", "Skerrie")
    times = [time for word in checked.words for time in (word.start, word.end)]
    assert times == sorted(times)


def test_subtitles_keep_their_words_and_gain_exact_times(hear, tmp_path, models):
    text = STORY[0].replace("Skerry", "Scarry")
    (tmp_path / "a.srt").write_text(f"1\n00:00:02,500 --> 00:00:06,700\n{text}\n")
    hearing = hear(subtitles=tmp_path / "a.srt")
    assert (texts(hearing), models.transcriber.heard) == ([text], 0)
    (checked,) = hearing.verified(hearing.transcript.sentences)
    assert checked.text == text
    assert (checked.start, checked.end) == pytest.approx((2, 6), abs=0.04)


def test_subtitles_in_a_language_that_whisper_lacks_end_with_the_film(hear, tmp_path, models):
    def refuse(windows, language):
        raise UnknownLanguageError

    models.careful_transcriber.transcribe = refuse
    (tmp_path / "a.srt").write_text("1\n00:00:18,000 --> 00:00:21,000\nKwakumnyama kakhulu.\n")
    hearing = hear(subtitles=tmp_path / "a.srt", language="zu")
    (sentence,) = hearing.verified(hearing.transcript.sentences)
    assert (sentence.start, sentence.end, sentence.words[-1].end) == (18, 20, 20)


def test_the_command_writes_both_files(hear, tmp_path, models, monkeypatch):
    hear()
    for name in ("detector", "transcriber"):
        monkeypatch.setattr(Models, name, getattr(models, name))
    result = CliRunner().invoke(app, ["transcribe", str(tmp_path / "a.wav"), "-o", str(tmp_path)])
    written = [tmp_path / "transcript.json", tmp_path / "transcript.srt"]
    assert result.stdout.splitlines() == [str(path) for path in written]
    assert all(STORY[2] in path.read_text() for path in written)


def test_subtitles_for_another_clock_are_refused(hear, tmp_path):
    (tmp_path / "a.srt").write_text("1\n01:00:02,500 --> 01:00:06,700\nIt was dark.\n")
    with pytest.raises(InputError, match="past the end"):
        texts(hear(subtitles=tmp_path / "a.srt"))


@pytest.mark.parametrize("name", ["transcript.json", "transcript.srt"])
def test_an_edit_is_kept_and_used(hear, tmp_path, name):
    before = hear().transcript.sentences
    hear().save(tmp_path)
    edit(tmp_path / name, "Mara Holt.", "Maura van Holt.")
    edited = (tmp_path / name).read_bytes()
    for _ in range(2):
        hearing = hear()
        hearing.save(tmp_path)
        first, second, third = hearing.transcript.sentences
        assert (first, third) == (before[0], before[2])
        assert second.corrected and second.text.endswith("named Maura van Holt.")
        assert second.words[:8] == before[1].words[:8]
    assert (tmp_path / name).read_bytes() == edited
    (tmp_path / name).unlink()
    assert hear().transcript.sentences == before  # so the cache never had it


def test_edits_to_both_files_and_a_removed_sentence(hear, tmp_path):
    hear().save(tmp_path)
    edit(tmp_path / "transcript.srt", "1887", "1878")
    saved = json.loads((tmp_path / "transcript.json").read_text())
    del saved["sentences"][1]
    (tmp_path / "transcript.json").write_text(json.dumps(saved))
    assert texts(hear()) == [STORY[0].replace("1887", "1878"), STORY[2]]


def test_only_edited_sentences_outlast_a_new_transcriber(hear, tmp_path):
    hear().save(tmp_path)
    edit(tmp_path / "transcript.srt", "1887", "1878")
    assert texts(hear(models=fake_models(STORY[3:]))) == [
        STORY[0].replace("1887", "1878"),
        *STORY[4:6],
    ]


def test_corrections_never_reach_another_film(hear, tmp_path, caplog):
    hear().save(tmp_path)
    edit(tmp_path / "transcript.srt", "1887", "1878")
    for _ in range(2):
        other = hear(bursts(3) * 0.9, "b.wav", models=fake_models())
        assert texts(other) == list(STORY[:3])
        other.save(tmp_path)
    assert "another film" in caplog.text
    with pytest.raises(InputError, match="another film"):
        other.correct(0, "No.")


def test_correcting_from_python(hear, tmp_path):
    hearing = hear()
    hearing.correct(0, "It was built in 1878.")
    edit(tmp_path / "transcript.srt", "Mara", "Maura")
    hearing.correct(2, "")
    assert (
        texts(hearing)
        == texts(hear())
        == ["It was built in 1878.", STORY[1].replace("Mara", "Maura")]
    )
    assert len(hearing.sentence_vectors) == 2
    assert [path.name for path in hear().save(tmp_path)] == ["transcript.json", "transcript.srt"]


def test_the_glossary_reaches_the_transcript_and_the_quotes(hear, models):
    models.careful_transcriber = FakeTranscriber()
    hearing = hear(glossary=Glossary(misheard={"skerry point": "Sgeir Point"}))
    first = hearing.transcript.sentences[0]
    assert "at Sgeir Point was" in first.text
    assert hearing.verified([first])[0].text == first.text
