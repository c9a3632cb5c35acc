"""Coldopen replaces only what it wrote and nobody has changed."""

import pytest
from editing_by_hand import contents

from coldopen.core.errors import OutputError
from coldopen.store.outputs import place_for, recorded


def test_a_named_video_is_refused_without_overwrite(make, run, out, other, film):
    make("teaser")
    wedding = other.read_bytes()
    for command in (["render", out, "-o", other], ["chapters", film, "--embed", other]):
        other.write_bytes(wedding)
        assert "--overwrite" in run(*command, status=1)
        assert other.read_bytes() == wedding
        run(*command, "--overwrite")
        assert other.read_bytes() != wedding
        run(*command)  # it is Coldopen's now
    assert "--overwrite" in run("sample", film, status=1)
    assert "one of the inputs" in run("render", out, "-o", film, "--overwrite", status=1)

    other.with_suffix(".mov").write_bytes(wedding)  # where ProRes that is asked for as .mp4 goes
    assert "--overwrite" in run("render", out, "-o", other, "--codec", "prores", status=1)


def test_files_that_were_in_the_folder_first_are_all_kept(make, run, out, other):
    out.mkdir()
    names = "teaser.mp4 teaser.srt film-with-teaser.mp4 film-with-teaser.new.mp4 timeline.xml"
    names += " timeline-narration.wav timeline-quotes.wav thumbnail.jpg summary.md index.html"
    for name in names.split():
        (out / name).write_bytes(other.read_bytes())
    mine = contents(out)

    assert str(out / "teaser.new.mp4") in make("all", "--prepend")
    assert str(out / "timeline.new.xml") in run("export", out, "--to", "premiere")
    assert str(out / "teaser.new.mp4") in run("render", out, "-o", out)
    assert mine.items() <= contents(out).items()
    page = (out / "index.new.html").read_text()
    assert 'src="teaser.new.mp4"' in page and '"teaser.mp4"' not in page


def test_a_video_that_was_changed_is_the_users(make, run, out):
    make("teaser")
    graded = (out / "teaser.mp4").read_bytes() + b"graded"
    (out / "teaser.mp4").write_bytes(graded)
    assert str(out / "teaser.new.mp4") in run("render", out)
    assert (out / "teaser.mp4").read_bytes() == graded


def test_in_a_folder_of_0_1_0_a_video_from_elsewhere_is_the_users(make, run, out, other):
    make("teaser")
    (out / ".coldopen/teaser.mp4.written").unlink()
    (out / "teaser.mp4").write_bytes(other.read_bytes())
    assert str(out / "teaser.new.mp4") in run("render", out)


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    path = place_for(tmp_path / "teaser.mp4")
    with pytest.raises(OutputError, match=r"teaser\.new\.mp4"), recorded(path) as temporary:
        temporary.write_text("ours")
        path.write_text("mine")
    assert contents(tmp_path) == {"teaser.mp4": b"mine", "teaser.new.mp4": b"ours"}


def test_another_programs_thumbnail_json_is_not_replaced(make, out):
    out.mkdir()
    (out / "thumbnail.json").write_text('{"id": 7}')
    assert "thumbnail.json" in make("thumbnail", "--text", "Storm", status=1)
    assert contents(out) == {"thumbnail.json": b'{"id": 7}'}
