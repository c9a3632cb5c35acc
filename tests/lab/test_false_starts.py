"""Reading AMI's annotations, and fitting the finder of false starts to them."""

import pytest

from coldopen.core.errors import InputError
from coldopen.lab.false_starts.corpus import read_meetings
from coldopen.lab.false_starts.fitting import fit

SAID = ["we", "had", "uh", "we", "have", "a", "plan", "."]


def annotate(folder, name, sentences):
    def mark(kind, inner):
        pointer = f'<nite:pointer role="dsfl-type" href="types.xml#id(ami_dsfl_{kind})"/>'
        return f"<dsfl>{pointer}{inner}</dsfl>"

    def pair(first):
        return f'<nite:child href="words.xml#id(w{first})..id(w{first + 1})"/>'

    words = [f'<w nite:id="w{at}">{text}</w>' for at, text in enumerate(SAID * sentences)]
    starts = range(0, len(words), len(SAID))
    marks = [mark(13, mark(19, pair(at)) + mark(18, pair(at + 3))) for at in starts]
    for kind, parts in (("words", words), ("disfluency", marks)):
        (folder / kind).mkdir(exist_ok=True)
        root = f'<root xmlns:nite="http://nite.sourceforge.net/">{"".join(parts)}</root>'
        (folder / kind / f"{name}.{kind}.xml").write_text(root)


def test_the_marked_false_starts_are_learnt(tmp_path):
    annotate(tmp_path, "ES2002a.A", 1000)
    annotate(tmp_path, "ES2008a.A", 20)
    meetings = read_meetings(tmp_path)
    roles = [word.role for word in meetings["ES2008a.A"][:4]]
    assert roles == ["false start", "false start", "filler", "meant"]
    counts = fit(meetings, [], tmp_path / "weights.safetensors", epochs=8)
    assert counts["false starts"] == 20
    assert counts["found whole"] >= 17 and counts["wrong cuts"] <= 2


def test_a_folder_without_annotations_is_refused(tmp_path):
    with pytest.raises(InputError, match="disfluency folder"):
        read_meetings(tmp_path)
