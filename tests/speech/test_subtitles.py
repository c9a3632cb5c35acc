import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.analysis.speech.transcript_files import json_text, srt_text
from coldopen.analysis.subtitles import reading
from coldopen.analysis.subtitles.reading import is_subtitles, read_subtitles
from coldopen.core.errors import InputError
from coldopen.core.transcript import Sentence, Transcript

CLEAN = """1
00:00:01,000 --> 00:00:03,000
The café at Skerry Point

2
00:00:03,000 --> 00:00:06,000
opened in
1887

3
00:00:06,000 --> 00:00:09,000
and never closed. Dr. Holt ran it.
"""
SENTENCES = ["The café at Skerry Point opened in 1887 and never closed.", "Dr. Holt ran it."]
VTT = """WEBVTT - a title

STYLE
::cue { color: red }

intro
00:01.000 --> 00:03.000 align:start
The <i>caf&eacute;</i> at <c.name>Skerry Point</c>

NOTE check the year

second cue
00:03.000 --> 00:06.000
opened in
1887

00:06.000 --> 00:09.000
and never closed.&nbsp;Dr. Holt ran it.

NOTE the end
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Timed on Tuesday
Dialogue: 0,0:00:06.00,0:00:09.00,Default,,0,0,0,,and never closed. Dr.\hHolt ran it.
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\an8\i1}The café{\i0} at Skerry Point
Dialogue: 1,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\blur3}The café at Skerry Point
Dialogue: 0,0:00:02.00,0:00:04.00,Signs,,0,0,0,,{\pos(10,10)}OPEN DAILY
Dialogue: 0,0:00:03.00,0:00:06.00,Default,,0,0,0,,opened in\N1887
"""


@pytest.fixture
def read(tmp_path):
    def read(text, name="a.srt", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_subtitles(tmp_path / name, **options)

    return read


def srt(*cues, seconds=2):
    rows = (Sentence(i * seconds, (i + 1) * seconds, text) for i, text in enumerate(cues))
    return srt_text(Transcript("en", tuple(rows)))


def texts(transcript):
    return [sentence.text for sentence in transcript.sentences]


def test_cues_become_whole_sentences_with_word_times(read):
    transcript = read(CLEAN)
    assert transcript.language == "en"
    assert texts(transcript) == SENTENCES
    first, second = transcript.sentences
    assert (first.start, second.end) == (1, 9)
    assert 7 < first.end == second.start < 8
    assert [word.start for word in first.words if word.text == " opened"] == [3]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN, "cp1252"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r\r\n"), "utf-8"),
        (CLEAN.replace("\n\n", "\n"), "utf-8"),
        (CLEAN.replace("\n\n", "\n \n\n\n"), "utf-8"),
        (CLEAN.replace(",000", ".0").replace("00:00:", "0:00:"), "utf-8"),
        (CLEAN.replace(",000", ":000"), "utf-8"),
        (CLEAN[2:].replace("\n\n2\n", "\n\n").replace("\n\n3\n", "\n\n"), "utf-8"),
        (CLEAN.replace("The café", '{\\an8}<font color="#fff">The café</font>'), "utf-8"),
        (CLEAN.replace("é", "e\u0301"), "utf-8"),
        (VTT, "utf-8"),
        (ASS, "utf-8"),
    ],
)
def test_every_form_reads_as_the_clean_one(read, text, encoding):
    assert read(text, encoding=encoding) == read(CLEAN)


def test_what_is_not_spoken_is_left_out(read):
    cues = (
        "[Music]",
        "♪ Over the sea\nto Skye ♪",
        "NARRATOR: It was dark. (THUNDER)",
        "- Who is there?\n- [whispers] Nobody",
        ">> Mara Holt: I said (and meant it) that 2 < 3.",
        "(door creaks)",
        "Mara Holt: Remember: the lamp comes first.",
    )
    assert texts(read(srt(*cues))) == [
        "It was dark.",
        "Who is there?",
        "Nobody",
        "I said (and meant it) that 2 < 3.",
        "Remember: the lamp comes first.",
    ]


def test_labels_give_speakers_and_a_dash_gives_a_new_voice(read):
    cues = "<v Mara Holt>It was dark.", "We rowed out.", "JAN: Why?", "- To look.\n- At what?"
    transcript = read(srt(*cues))
    said = transcript.sentences
    assert [s.speaker for s in said] == ["Mara Holt", "Mara Holt", "JAN", None, None]
    assert [b.continues(a) for a, b in pairwise(said)] == [True, False, False, False]
    assert read(json_text(transcript), "transcript.json") == transcript


def test_subtitles_with_no_speech_have_no_language(read):
    assert read(srt("[Music]", "♪")) == Transcript(None)


def test_rolling_captions_keep_word_times_and_real_repeats(read):
    lines, cues, above = ["we went out", "no no no", "no no no", "it was dark"], [], " "
    for second, line in enumerate(lines):
        a, b, c = line.split()
        at = f"00:00:0{second}"
        cues += [
            f"{at}.000 --> {at}.990\n{above}\n{a}<{at}.200><c> {b}</c><{at}.700><c> {c}</c>\n",
            f"{at}.990 --> 00:00:0{second + 1}.000\n{line}\n \n",
        ]
        above = line
    transcript = read("WEBVTT\nKind: captions\n\n" + "\n".join(cues), "a.vtt")
    assert texts(transcript) == [" ".join(lines)]
    assert [word.start for word in transcript.sentences[0].words[3:6]] == [1, 1.2, 1.7]


def test_rolling_captions_saved_as_srt(read):
    transcript = read(srt("we went out", "we went out\nto the rock", "to the rock\nin the dark"))
    assert texts(transcript) == ["we went out to the rock in the dark"]


def test_a_line_really_said_twice_stays(read):
    assert texts(read(srt("Pull!", "Pull!", "Pull!"))) == ["Pull!"] * 3


def test_unpunctuated_captions_give_units_the_size_of_sentences(read):
    lines = [
        "so we rowed out to the",
        "rock before the sun came up",
        "but the tide had turned",
    ] * 20
    sentences = read(srt(*lines)).sentences
    assert " ".join(s.text for s in sentences) == " ".join(lines)
    assert all(5 <= len(s.words) <= 26 and s.text.startswith(("so", "but")) for s in sentences)


def test_capitals_part_sentences_where_full_stops_are_left_out(read):
    cues = "The keeper climbed the steps", "She lit the lamp for", "Mara and she slept", "The end"
    assert texts(read(srt(*cues))) == [cues[0], f"{cues[1]} {cues[2]}", cues[3]]


@pytest.mark.parametrize(
    ("language", "cues", "expected"),
    [
        (
            "ja",
            ["灯台は島の", "北にあります。", "誰も\nいません。"],
            "灯台は島の北にあります。|誰もいません。",
        ),
        ("zh", ["灯塔在岛的", "北边。没有人住在那里。"], "灯塔在岛的北边。|没有人住在那里。"),
        (
            "es",
            ["¿Dónde está el faro?", "Está al norte", "de la isla."],
            "¿Dónde está el faro?|Está al norte de la isla.",
        ),
        (
            "fr",
            ["Où est le phare ? Il est", "au nord de l'île !"],
            "Où est le phare ?|Il est au nord de l'île !",
        ),
        (
            "ru",
            ["Маяк стоит на", "острове. Там никто не живёт."],
            "Маяк стоит на острове.|Там никто не живёт.",
        ),
        ("ar", ["أين المنارة؟ إنها في", "شمال الجزيرة."], "أين المنارة؟|إنها في شمال الجزيرة."),
        ("th", ["ประภาคารอยู่ทางเหนือของเกาะ", "ไม่มีใครอยู่ที่นั่น"], "ประภาคารอยู่ทางเหนือของเกาะไม่มีใครอยู่ที่นั่น"),
    ],
)
def test_other_languages(read, language, cues, expected):
    transcript = read(srt(*cues))
    assert (transcript.language, "|".join(texts(transcript))) == (language, expected)


def test_the_language_can_be_given(read):
    assert read(CLEAN, language="pt-BR").language == "pt"
    with pytest.raises(InputError, match="not a language code"):
        read(CLEAN, language="klingonish")


def test_a_saved_transcript_reads_back(read):
    transcript = read(CLEAN)
    assert read(json_text(transcript), "transcript.json") == transcript
    bare = {"sentences": [{"start": 1, "end": 3, "text": "The lamp was lit every night."}]}
    assert len(read(json.dumps(bare), "transcript.json").sentences[0].words) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("Just some notes.\n", "not a subtitle file"),
        (CLEAN.replace("00:00:03,000 -->", "00:00:0x,000 -->"), "Line 6 "),
        (CLEAN.replace("--> 00:00:06", "--> 00:00:02"), "line 6 "),
        ('{"sentences": [{"start": 1, "text": "Hello."}]}', r"number 1, end"),
        ('{"version": 1, "beats": []}', "reads SRT"),
        ('{"segments": [{"start": null, "end": 1, "text": "A"}]}', "segment 1, start"),
    ],
)
def test_bad_files_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        read(CLEAN)


def test_subtitles_are_known_by_their_suffix():
    assert is_subtitles("a.en.VTT")
    assert not is_subtitles("a.mp4")


WORDS = st.lists(st.sampled_from(["the", "Lamp", "lit.", "why?", "so,", "1887", "海"]), min_size=1)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 600), st.integers(0, 90), WORDS), min_size=1, max_size=12))
def test_words_are_kept_and_times_run_forward(tmp_path_factory, cues):
    rows = [
        Sentence(a / 10, (a + n) / 10, f"n{i} " + " ".join(w)) for i, (a, n, w) in enumerate(cues)
    ]
    path = tmp_path_factory.mktemp("cues") / "a.srt"
    path.write_text(srt_text(Transcript("en", tuple(rows))), "utf-8")
    sentences = read_subtitles(path, "en").sentences
    said = " ".join(row.text for row in rows).split()
    assert sorted(" ".join(sentence.text for sentence in sentences).split()) == sorted(said)
    assert [s.start for s in sentences] == sorted(s.start for s in sentences)
    for sentence in sentences:
        times = [time for word in sentence.words for time in (word.start, word.end)]
        assert times == sorted(times)
