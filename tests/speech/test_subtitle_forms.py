"""Subtitles as meeting tools, broadcasters, streams and transcribers save them."""

import json
import struct

import pytest
from typer.testing import CliRunner

from coldopen.cli.app import app

FERRY, NOBODY = "The ferry left early.", "Nobody was aboard."


@pytest.fixture
def run(tmp_path):
    def run(content, *options, name="a.srt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(app, ["transcribe", str(path), "-o", str(tmp_path), *options])

    return run


@pytest.fixture
def read(run, tmp_path):
    def read(content, *fields, options=(), name="a.srt"):
        result = run(content, *options, name=name)
        assert result.exit_code == 0, result.output
        rows = json.loads((tmp_path / "transcript.json").read_text())["sentences"]
        return [tuple(row[f] for f in fields) if fields else row["text"] for row in rows]

    return read


def timed(*cues, header="WEBVTT"):
    blocks = (f"00:00:{a:06.3f} --> 00:00:{b:06.3f}\n{text}" for a, b, text in cues)
    return "\n\n".join([header, *blocks]) + "\n"


def vtt(*texts, seconds=2):
    return timed(*((n * seconds, (n + 1) * seconds, text) for n, text in enumerate(texts)))


def test_a_meetings_display_names_may_have_any_form(read):
    names = ["Okafor, Ada", "Jan de Wit", "Mia (she/her)", "tom", "Lee | Trust", "+1 555 0100"]
    rows = [(name, f"Point {n} is this: we sail.") for n, name in enumerate([*names, names[0]])]
    assert read(vtt(*map(": ".join, rows)), "speaker", "text") == rows


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (
            ["THE CAPTAIN HAD ONE RULE:\nNEVER SAIL.", "THE VERDICT: GUILTY.", ">> ADA: WE LEFT."],
            [
                (None, "THE CAPTAIN HAD ONE RULE: NEVER SAIL."),
                (None, "THE VERDICT: GUILTY."),
                ("ADA", "WE LEFT."),
            ],
        ),
        (
            ["Holt: GOOD DAY", "TO YOU ALL.", "WE SAIL.", "man: WHEN?", "AND WHERE?"],
            [
                ("Holt", "GOOD DAY TO YOU ALL."),
                ("Holt", "WE SAIL."),
                ("man", "WHEN?"),
                ("man", "AND WHERE?"),
            ],
        ),
        (
            [
                f"ADA, JAN: {FERRY}",
                "McBRIDE (on radio): Why?",
                "man: The tide.",
                "man: The fog.",
                "# Row me over #",
                "DOOR SLAMS",
                NOBODY,
                "ADA & JAN: We know.",
            ],
            [
                (None, FERRY),
                ("McBRIDE", "Why?"),
                ("man", "The tide."),
                ("man", "The fog."),
                (None, NOBODY),
                (None, "We know."),
            ],
        ),
        (
            [FERRY, NOBODY, "We rowed out.", "ADA:\nIt was dark.", "We came back."],
            [
                (None, FERRY),
                (None, NOBODY),
                (None, "We rowed out."),
                ("ADA", "It was dark."),
                (None, "We came back."),
            ],
        ),
        (
            ["- [Ada] Who is it?\n- [sighs] Me.", "[Music] We sail."],
            [("Ada", "Who is it?"), (None, "Me."), (None, "We sail.")],
        ),
        (
            ["He said: We sail.", "He said: We stay.", "Step 1: Row.", "It was built by", "NASA"],
            [
                (None, "He said: We sail."),
                (None, "He said: We stay."),
                (None, "Step 1: Row."),
                (None, "It was built by NASA"),
            ],
        ),
        (
            ["田中：灯台は北にあります。", "佐藤：誰もいません。", "田中：そうです。"],
            [("田中", "灯台は北にあります。"), ("佐藤", "誰もいません。"), ("田中", "そうです。")],
        ),
    ],
)
def test_labels_go_and_spoken_words_stay(read, cues, expected):
    assert read(vtt(*cues), "speaker", "text") == expected


def test_a_short_meeting_in_which_each_speaks_once(read):
    rows = [("Okafor, Ada", FERRY), ("tom reyes", NOBODY), ("Lee | Trust", "We know.")]
    assert read(vtt(*map(": ".join, rows)), "speaker", "text") == rows


def test_cards_and_credits_are_not_speakers(read):
    speech = [f"We sailed on day {n}." for n in range(100)]
    credits = ["Camera: Ada Okafor.", "Special Thanks: Jan Holt."]
    cues = ["DISCLAIMER: Do not sail.", credits[0], *speech, *credits]
    found = read(
        timed(*((n / 2, n / 2 + 0.5, cue) for n, cue in enumerate(cues))), "speaker", "text"
    )
    assert {speaker for speaker, _ in found} == {None}
    assert [text for _, text in found[-2:]] == credits


@pytest.mark.parametrize(
    "text",
    [
        "We read a[0] and m[i][j] first.",
        "Type =SUM(A1) or =IF(A1>2,MAX(B1:B9),0) here.",
        "The list [1, 2, 3] lies in [0, 1] or is [].",
        "Then call play(music) on a list<int> value.",
        "The bank (ECB) agreed (and meant it).",
        "(x + y) is even.",
        "We are #1 in C# today.",
    ],
)
def test_brackets_that_are_said_stay(read, text):
    assert read(vtt(text, "[door creaks]", f"(SIGHS) {FERRY}[laughs]")) == [text, FERRY]


def test_tags_inside_words_go(read):
    assert read(vtt("It holds H<sub>2</sub>O in 4 m<SUP>2</SUP>.")) == ["It holds H2O in 4 m2."]


@pytest.mark.parametrize(("ada", "jan"), [("<v Ada>", "<v Jan>"), ("Ada: ", "Jan: ")])
def test_a_sentence_that_is_talked_over_stays_whole(read, ada, jan):
    long = "The ferry left the harbour an hour early because of the tide."
    cues = [(1, 9, ada + long), (1.6, 2, jan + "Yeah."), (11, 14, ada + "We did not see the")]
    cues += [(12.5, 13, jan + "Right."), (14, 16, ada + "crew.")]
    assert read(timed(*cues), "start", "end", "speaker", "text") == [
        (1, 9, "Ada", long),
        (1.6, 2, "Jan", "Yeah."),
        (11, 16, "Ada", "We did not see the crew."),
        (12.5, 13, "Jan", "Right."),
    ]


def test_correcting_a_sentence_leaves_the_one_said_over_it(read, tmp_path):
    content = timed((1, 6, "The ferry left the harbour an hour early."), (1.6, 2, "Yeah."))
    assert read(content, "start", "end") == [(1, 6), (1.6, 2)]
    path = tmp_path / "transcript.srt"
    path.write_text(path.read_text().replace("ferry", "barge"))
    assert read(content) == ["The barge left the harbour an hour early.", "Yeah."]


@pytest.mark.parametrize(
    "shown",
    [
        [
            "<u>The</u> ferry left early.",
            "The <u>ferry</u> left early.",
            "The ferry <u>left</u> early.",
            "The ferry left <u>early.</u>",
        ],
        [
            '<b><font color="red">The</font> ferry\nleft early.</b>',
            '<b>The <font color="red">ferry</font>\nleft early.</b>',
            '<b>The ferry\n<font color="red">left</font> early.</b>',
            '<b>The ferry\nleft <font color="red">early.</font></b>',
        ],
        ["The", "The ferry", "The ferry left", FERRY],
        ["The", "The ferry", "The ferry\nleft", "The ferry\nleft early."],
    ],
)
def test_words_that_are_redrawn_come_once_at_their_times(read, shown):
    starts = [1, 1.25, 2, 2.25]
    cues = [*zip(starts, [*starts[1:], 3], shown, strict=True), (5, 7, NOBODY)]
    (text, words), (last, _) = read(timed(*cues), "text", "words")
    assert (text, last, [word[0] for word in words]) == (FERRY, NOBODY, starts)


@pytest.mark.parametrize(
    "shown",
    [
        "The|The ferry|The ferry\nleft|The ferry\nleft early.|left early.\nNobody"
        "|left early.\nNobody was|Nobody was\naboard.",
        "The ferry left|ferry left early.|left early. Nobody|early. Nobody was|Nobody was aboard.",
        "The fe|The ferry le|The ferry left early.|Nobo|Nobody was|Nobody was aboard.",
        f"{FERRY}|{FERRY}\n{NOBODY}",
    ],
)
def test_captions_that_roll_slide_or_are_painted_on(read, shown):
    assert read(vtt(*shown.split("|"), seconds=1)) == [FERRY, NOBODY]


def test_a_reply_that_opens_like_the_line_before_is_no_redrawing(read):
    assert read(vtt("No.", "No, I stayed.")) == ["No.", "No, I stayed."]


@pytest.mark.parametrize(
    "second",
    [
        (900_000, (5, 8, FERRY), (9, 11, NOBODY)),  # a cue is given whole in both segments
        (1_440_000, (0, 2, FERRY), (3, 5, NOBODY)),  # or cut in two, on a clock that starts again
    ],
)
def test_a_streams_segments(read, second):
    def segment(ticks, *cues):
        return timed(*cues, header=f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{ticks},LOCAL:00:00:00.000")

    first = segment(900_000, (5, 8 if second[0] == 900_000 else 6, FERRY))
    found = read(first + segment(*second), "start", "end", "text")
    assert found == [(5, 8, FERRY), (9, 11, NOBODY)]


@pytest.mark.parametrize(
    ("times", "expected"),
    [("0:0:3.90 --> 0:0:3.700", (3.09, 3.7)), ("00:00:03.25 --> 00:00:03.875", (3.25, 3.875))],
)
def test_unpadded_milliseconds_and_short_decimals(read, times, expected):
    assert read(f"WEBVTT\n\n{times}\nReally?\n", "start", "end") == [expected]


def test_of_two_languages_one_is_read(read):
    content = vtt(
        "The ferry left the harbour\nEl barco salió del puerto",
        "an hour before the storm.\nuna hora antes de la tormenta.",
        "Nobody on the island had\nchecked the tide.\nNadie en la isla había\nmirado la marea.",
    )
    assert read(content) == [
        "The ferry left the harbour an hour before the storm.",
        "Nobody on the island had checked the tide.",
    ]
    assert read(content, options=["--language", "es"]) == [
        "El barco salió del puerto una hora antes de la tormenta.",
        "Nadie en la isla había mirado la marea.",
    ]


TTML = f"""<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"
    xmlns:ttm="http://www.w3.org/ns/ttml#metadata" ttp:frameRate="25" xml:lang="en">
<head><metadata><ttm:agent xml:id="a"><ttm:name>Ada</ttm:name></ttm:agent></metadata></head>
<body><div begin="1s">
<p begin="00:00:00:00" end="00:00:02:12" ttm:agent="a">The ferry<br/>left
  <span>early</span>.</p>
<p begin="3s" dur="2s" ttm:agent="a">{NOBODY}</p>
</div></body></tt>"""
SEGMENTS = [(1, 3.48, FERRY), (4, 6, NOBODY)]


def stl():
    header = (
        b"850STL25.01100" + b"09".ljust(224) + b"00002000020014023100000000000000001".ljust(786)
    )
    blocks = (
        struct.pack("<BHBB8BBBB", 0, n, 255, 0, 0, 0, *begin, 0, 0, *end, 20, 2, 0)
        + text.encode().ljust(112, b"\x8f")
        for n, (begin, end, text) in enumerate([((1, 0), (3, 12), FERRY), ((4, 0), (6, 0), NOBODY)])
    )
    return header + b"".join(blocks)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ttml", TTML),
        ("a.dfxp", TTML.replace("ns/ttml", "2006/10/ttaf1")),
        ("a.stl", stl()),
        ("a.sbv", f"0:00:01.000,0:00:03.480\n{FERRY}\n\n0:00:04.000,0:00:06.000\n{NOBODY}\n"),
        ("a.json", {"segments": [{"start": a, "end": b, "text": f" {t}"} for a, b, t in SEGMENTS]}),
        ("a.json", {"chunks": [{"timestamp": [a, b], "text": t} for a, b, t in SEGMENTS]}),
        (
            "a.json",
            {
                "transcription": [
                    {"offsets": {"from": a * 1000, "to": b * 1000}, "text": t}
                    for a, b, t in SEGMENTS
                ]
            },
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_other_formats(read, name, content):
    content = json.dumps(content) if isinstance(content, dict) else content
    assert read(content, "start", "end", "text", name=name) == SEGMENTS


def test_ttml_agents_and_whisper_words_and_speakers_are_kept(read):
    assert read(TTML, "speaker") == [("Ada",), ("Ada",)]
    words = [{"word": "We", "start": 1, "end": 1.2}, {"word": "left.", "start": 2.5, "end": 3}]
    segment = {"start": 1, "end": 3, "text": "We left.", "speaker": "SPEAKER_01", "words": words}
    assert read(json.dumps({"segments": [segment]}), "speaker", "words") == [
        ("SPEAKER_01", [[1, 1.2, " We"], [2.5, 3, " left."]])
    ]


def scc(*rows):
    def codes(text):
        data = bytes(c | (0 if c.bit_count() % 2 else 128) for c in text.encode())
        return (data + b"\x80" * (len(data) % 2)).hex(" ", 2)

    lines = (f"00:00:0{at}:00\t{form.format(codes(text))}".strip() for at, form, text in rows)
    return "\n\n".join(["Scenarist_SCC V1.0", *lines]) + "\n"


POP, ROLL = "94ae 94ae 9420 9420 9470 9470 {} 942f 942f", "9425 9425 94ad 94ad 9470 9470 {}"


@pytest.mark.parametrize(
    "rows",
    [
        [(1, POP, FERRY), (3, "942c 942c", ""), (5, POP, NOBODY), (8, "942c 942c", "")],
        [
            (1, ROLL, "The ferry"),
            (2, ROLL, "left early."),
            (5, ROLL, "Nobody was"),
            (6, ROLL, "aboard."),
            (8, "942c 942c", ""),
        ],
    ],
)
def test_scc_that_pops_on_or_rolls_up(read, rows):
    found = read(scc(*rows), "start", "text", name="a.scc")
    assert [(int(start), text) for start, text in found] == [(1, FERRY), (5, NOBODY)]


@pytest.mark.parametrize(
    "content",
    [
        "File Format=MacCaption_MCC V1.0\n\n00:00:01:00\tT52S524F67Z0172F4QROO739181C2\n",
        "Scenarist_SCC V1.0\n\n00:00:01:00\tnot hex at all\n",
        '{"results": {"items": []}}',
        "<xmeml><sequence/></xmeml>",
        '<!DOCTYPE tt [<!ENTITY a "b">]><tt xmlns="http://www.w3.org/ns/ttml"/>',
    ],
)
def test_a_refusal_names_what_is_read(run, content):
    result = run(content)
    assert result.exit_code != 0
    assert "TTML, SCC" in result.output + str(result.exception)
