import json
import shutil
from fractions import Fraction

import numpy as np
import pytest
from clips import make_film, make_sound, tone
from PIL import Image

from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.lab import extras
from coldopen.lab.datasets import documentarynet, mmsum, stems
from coldopen.lab.datasets.download import download
from coldopen.lab.datasets.reading import read_dataset
from coldopen.lab.sampled_film import OpenedItem
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound

SMALL = {"rate": 5, "size": (64, 36)}
HEADER = "URL,Split Point,Video_Name,duration,key_frame_num\n"


def test_the_real_annotation_file(shared, lab):
    folder = shared / "data" / "teasergen"
    items = documentarynet.read_annotations(folder / "annotation.csv", folder / "splits.json")
    expected = json.loads((folder / "documentarynet.json").read_text())
    assert [(i.id, i.teaser.end) for i in items] == [(e["id"], e["teaser_end"]) for e in expected]
    released = json.loads((folder / "splits.json").read_text())
    assert {item.id for item in items if item.split == "test"} == set(released["test"])
    facts = json.loads(lab("stats", folder / "annotation.csv", "--json").stdout)
    assert (facts["videos"], facts["compression_percent"]) == (1194, 4.15)  # the paper's rate


def test_annotations_as_a_spreadsheet_saves_them(tmp_path):
    rows = "https://www.youtube.com/watch?v=-ab_c&t=3,00:48,#NAME?,1507.98,48\n" * 2
    (tmp_path / "a.csv").write_text(HEADER + rows, "utf-8-sig")
    european = (HEADER + rows + ",,,,\n").replace(",", ";").replace("7.98", "7,98")
    (tmp_path / "b.csv").write_text(european.replace("00:48", "0:48"), "utf-16", newline="\r\n")
    [item] = read_dataset(tmp_path / "a.csv")
    assert (item.id, item.teaser.end, item.body.start) == ("-ab_c", 48, 48)
    assert read_dataset(tmp_path / "b.csv") == [item]
    (tmp_path / "c.csv").write_text(HEADER + rows.replace("00:48", "00:48:00"))
    with pytest.raises(InputError, match=r"Line 2 .*00:48:00"):
        read_dataset(tmp_path / "c.csv")


def publish(site, name, chapters=(), **film):
    """A video, and a page that describes it as video sites do."""
    folder, address, _ = site
    make_film(folder / f"{name}.mp4", **film, **SMALL)
    Image.new("RGB", (64, 36), "red").save(folder / f"{name}.jpg")
    facts = {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": f"All about {name}",
        "keywords": "sea,storm",
        "contentUrl": f"{address}/{name}.mp4",
        "thumbnailUrl": f"{address}/{name}.jpg",
        "hasPart": [
            {"@type": "Clip", "name": title, "startOffset": start, "endOffset": end}
            for start, end, title in chapters
        ],
    }
    page = f'<html><script type="application/ld+json">{json.dumps(facts)}</script></html>'
    (folder / f"{name}.html").write_text(page)
    return f"{address}/{name}.html"


def test_picture_and_sound_that_are_served_apart_become_one_file(site, tmp_path):
    folder, address, requests = site
    for height in (36, 720):
        make_film(folder / f"{height}.mp4", shots=[(2, "red")], rate=5, size=(2 * height, height))
    make_sound(folder / "sound.m4a", tone(2))
    offer = '<Representation id="{0}" bandwidth="1" {1}><BaseURL>{0}</BaseURL></Representation>'
    pictures = "".join(
        offer.format(f"{n}.mp4", f'codecs="avc1" width="{2 * n}" height="{n}"') for n in (36, 720)
    )
    sound = offer.format("sound.m4a", 'codecs="mp4a.40.2"')
    (folder / "film.mpd").write_text(
        '<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" mediaPresentationDuration="PT2S"><Period>'
        f'<AdaptationSet mimeType="video/mp4">{pictures}</AdaptationSet>'
        f'<AdaptationSet mimeType="audio/mp4">{sound}</AdaptationSet></Period></MPD>'
    )
    for _ in range(2):
        path = download(f"{address}/film.mpd", tmp_path / "videos", "100%").path
        assert list(path.parent.iterdir()) == [path] and path.name == "100%.mp4"
    media = probe(path)
    assert media.video.height == 36 and np.abs(read_sound(media, Span(0, 2))).max() > 0.05
    assert requests.count("/36.mp4") == 1


def test_documentarynet_is_downloaded_split_separated_and_transcribed(
    site, tmp_path, models, caplog
):
    sound = np.concatenate([tone(3), np.zeros(96000), tone(4), np.zeros(48000)])
    url = publish(site, "light", shots=[(4, "red"), (6, "blue")], sound=sound)
    (tmp_path / "a.csv").write_text(f"{HEADER}{site[1]}/gone.html,00:04,x,6\n{url},00:04,x,6\n")

    def build():
        items = documentarynet.read_annotations(tmp_path / "a.csv")
        documentarynet.build(items, tmp_path / "net", models, lambda x: np.stack([0 * x, 0 * x, x]))

    build()
    assert "gone is left out" in caplog.text
    site[2].clear()
    build()
    assert set(site[2]) == {"/gone.html"}
    [item] = read_dataset((tmp_path / "net").rename(tmp_path / "moved"))
    assert (item.title, item.tags) == ("All about light", ["sea", "storm"])
    film = OpenedItem(item, models)
    assert (film.teaser.seconds, film.body.seconds) == (4, 6)
    [sentence] = film.body.transcript.sentences
    assert sentence.start == pytest.approx(1, abs=0.3)
    heard = json.loads((item.stems / "sound.json").read_text())
    assert heard["music"] == []
    np.testing.assert_allclose(heard["dialogue"], [[0, 3], [5, 9]], atol=0.05)


def test_chunks_join_without_a_seam_and_each_stem_has_its_threshold(tmp_path, monkeypatch):
    monkeypatch.setattr(stems, "CHUNK", stems.RATE)
    quiet = tone(2.02, rate=stems.RATE, level=0.04)  # -31 dBFS: music, but not dialogue
    info, sizes = (
        probe(make_sound(tmp_path / "a.wav", np.column_stack([quiet] * 2), stems.RATE)),
        [],
    )

    def separator(mix):
        sizes.append(mix.shape[1])
        return np.stack([mix, np.full_like(mix, 0.1 * len(sizes)), mix])

    stems.write_stems(info, separator, tmp_path)
    assert sizes == [stems.RATE + 2205, stems.RATE + 882, 882]
    music, effects = (
        read_sound(probe(tmp_path / f"{name}.flac"), Span(0, 2.02), rate=stems.RATE, channels=2)
        for name in ("music", "effects")
    )
    np.testing.assert_allclose(music[:, 0], quiet, atol=1e-3)
    assert np.abs(np.diff(effects[:, 0])).max() < 1e-3
    heard = json.loads((tmp_path / "sound.json").read_text())
    assert (heard["music"], heard["dialogue"]) == ([[0, 2.02]], [])


class Payload:
    def __reduce__(self):
        return print, ("code ran",)


def test_a_demucs_checkpoint_is_run_but_code_in_one_is_not(tmp_path, capsys, one_torch_thread):
    import torch

    network = pytest.importorskip("demucs.htdemucs").HTDemucs
    settings = {"sources": ["music", "sfx", "speech"], "channels": 8, "depth": 2, "t_layers": 0}
    settings["segment"] = Fraction(1, 2)
    package = {"klass": network, "args": (), "kwargs": settings}
    torch.save(package | {"state": network(**settings).state_dict()}, tmp_path / "good.th")
    separated = stems.load_demucs(tmp_path / "good.th")(np.stack([tone(0.6)] * 2))
    assert separated.shape == (3, 2, 28800) and separated.any()
    torch.save(package | {"state": Payload()}, tmp_path / "bad.th")
    with pytest.raises(InputError, match="cannot be read as a Demucs checkpoint"):
        stems.load_demucs(tmp_path / "bad.th")
    assert "code ran" not in capsys.readouterr().out


def test_the_real_mmsum_annotation(shared):
    [item] = read_dataset(shared / "data" / "mmsum")
    assert [(s.start, s.end) for s in item.segments] == [(24, 86), (86, 168), (168, 270)]
    assert (item.id, item.category, item.split) == ("ANIAMP0000", "animals", "train")
    assert not any("\n" in line.text for line in item.body.lines)


def test_mmsum_tests_on_the_last_nine_of_thirty():
    splits = [mmsum.split_of(f"ANIAMP{index:04}") for index in range(30)]
    assert splits == ["train"] * 19 + ["validation"] * 2 + ["test"] * 9


def test_the_collector_writes_the_layout_from_urls_and_films(site, tmp_path, lab):
    url = publish(site, "bay", [(0, 5, "Dawn"), (5, 9, "Dusk")], shots=[(5, "red"), (4, "blue")])
    make_film(tmp_path / "talk.mp4", [(4, "green"), (4, "yellow")], **SMALL)
    (tmp_path / "talk.chapters.txt").write_text("0:00 Hello\n0:04 Goodbye\n")
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nGood morning.\n")
    make_film(tmp_path / "plain.mp4", [2], **SMALL)
    (tmp_path / "list.txt").write_text(f"# mine\n{url}\nplain.mp4\n\ntalk.mp4\n")
    root = tmp_path / "set"
    command = ["collect", tmp_path / "list.txt", "-o", root, "--category", "Personal Style"]
    assert "no chapters" in lab(*command).stderr
    assert lab(*command).stdout == ""  # nothing is added twice
    bay, talk = read_dataset(root)
    assert (bay.id, talk.id, bay.title) == ("PERGEN0000", "PERGEN0001", "All about bay")
    assert [(s.start, s.end, s.title) for s in bay.segments] == [(0, 5, "Dawn"), (5, 9, "Dusk")]
    keyframe = Image.open(root / "keyframe/personal_style/general/PERGEN0000/keyframe_1.jpg")
    assert keyframe.size == (336, 188) and np.mean(keyframe, axis=(0, 1)).argmax() == 2
    assert bay.thumbnail and [line.text for line in talk.body.lines] == ["Good morning."]
    written = json.loads((root / "annotation/personal_style/general/PERGEN0000.json").read_text())
    assert [row["end_time"] for row in written["summary"]] == ["00:00:04", "00:00:09"]
    bay.body.path.unlink()
    assert (
        "1 of 2 films have no video"
        in lab("run", root, "twin", "--split", "all", "-o", root).stderr
    )
    lab("collect", "-o", root)
    assert read_dataset(root)[0].body.path == bay.body.path


def test_a_folder_of_films_with_their_teasers_and_without_copies(tmp_path):
    for name, colour in {"test/sea/a": "red", "b.v2": "blue", "b.v2.teaser": "green"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        make_film(tmp_path / f"{name}.mp4", [(2, colour)], **SMALL)
    shutil.copy(tmp_path / "b.v2.mp4", tmp_path / "copy.mp4")
    (tmp_path / "b.v2.mp4.coldopen").mkdir()
    make_film(tmp_path / "b.v2.mp4.coldopen" / "teaser.mp4", [1], **SMALL)
    b, a = read_dataset(tmp_path)
    assert (a.split, a.category, a.teaser) == ("test", "sea", None)
    assert (b.split, b.teaser.path.name) == ("train", "b.v2.teaser.mp4")


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"id": "a", "body": {}}, "used twice"),
        ({"id": "../b", "body": {}}, "name of a file"),
        ({"id": "b", "split": "test", "body": {"path": "f.mp4", "start": 50}}, "share video"),
    ],
)
def test_a_manifest_that_could_leak_is_refused(tmp_path, other, cause):
    items = [{"id": "a", "body": {"path": "f.mp4", "end": 60}}, other]
    (tmp_path / "manifest.json").write_text(json.dumps({"items": items}))
    with pytest.raises(InputError, match=cause):
        read_dataset(tmp_path)


def test_a_missing_extra_is_named(lab, monkeypatch, tmp_path):
    monkeypatch.setitem(extras.EXTRAS, "lab", ("not_installed",))
    result = lab("run", tmp_path, "random", "-o", tmp_path)
    assert result.exit_code == 1 and "pip install 'coldopen[lab]'" in result.stderr
