"""However a film was saved, it gives the clean file's picture, shots and sound."""

import shutil
from fractions import Fraction

import av
import numpy as np
import pytest
from clips import make_film

from coldopen.analysis.film import Analysis
from coldopen.core.spans import Span
from coldopen.media.frames import frames_at, image_at, images_at
from coldopen.media.probe import probe
from coldopen.media.sound import read_sound, stream_sound

TIMES = [0.2, 4.8, 2.4, 0.0, 4.0]  # out of order, so that each needs a seek
SHOTS = [(0, 1.6), (1.6, 3), (3, 4.4), (4.4, 6)]
TAGS = "-colorspace bt709 -color_primaries bt709 -color_trc bt709"
X264 = f"-c:v libx264 -crf 16 {TAGS}"
HDR = (
    "-vf zscale=tin=bt709:pin=bt709:min=bt709:t={0}:p=bt2020:m=bt2020nc:npl=203:agamma=0,"
    "format=yuv420p10le -c:v libx264 -crf 12 -color_primaries bt2020 -color_trc {0} "
    "-colorspace bt2020nc -c:a copy"
)
SD = "-vf scale=out_color_matrix=bt601"

FORMS = {
    "variable.mp4": f"-vf select=lt(mod(t\\,2)\\,1)+not(mod(n\\,2))+eq(n\\,75) -vsync vfr {X264}",
    "anamorphic.mp4": f"-vf scale=240:180,setsar=4/3 {X264} -c:a copy",
    "hlg.mov": HDR.format("arib-std-b67"),
    "pq.mp4": HDR.format("smpte2084"),
    "wide_gamut.mp4": HDR.format("bt709"),
    "ten_bit.mov": f"-pix_fmt yuv422p10le {X264} -c:a pcm_s24le",
    "full_range_601.mp4": f"{SD}:out_range=pc -color_range pc -colorspace bt470bg -c:a copy",
    "untagged_601.avi": f"{SD} -c:v mpeg4 -q:v 2 -bf 2 -c:a pcm_s16le",
    "h264.avi": f"{X264} -c:a pcm_s16le",
    "motion_jpeg.avi": f"{SD} -c:v mjpeg -q:v 2 -c:a pcm_s16le",
    "rgb.mov": "-c:v png -c:a copy",
    "odd.mp4": f"-vf scale=319:179 -pix_fmt yuv444p {X264} -c:a copy",
    "no_duration.webm": f"{SD} -c:v libvpx -deadline realtime -b:v 1M -c:a libopus -live 1",
    "av1.mkv": f"-c:v libsvtav1 -preset 12 -crf 20 {TAGS} -c:a copy",
    "fragmented.mp4": f"{X264} -g 50 -bf 0 -c:a copy -movflags frag_keyframe+delay_moov",
    "open_gop.mp4": f"{X264} -x264-params open-gop=1:keyint=20:scenecut=0 -c:a copy",
    "one_key_frame.mp4": f"{X264} -x264-params keyint=infinite:scenecut=0 -c:a copy",
    "all_intra.mp4": f"{X264} -g 1 -c:a copy",
    "offset.ts": "-c copy -output_ts_offset 36000",
    "wrapping.ts": "-c copy -output_ts_offset 95440",
    "offset.mkv": "-c copy -output_ts_offset 500",
    "dvd.mpg": f"-c:v mpeg2video -q:v 2 -bf 2 {TAGS} -c:a mp2",
    "flash.flv": "-c copy",
    "centre_only.mp4": "-c:v copy -af pan=5.1(side)|FC=1.414*c0 -c:a ac3",
    "inverted.mov": "-c:v copy -af pan=stereo|c0=c0|c1=-1*c0 -c:a pcm_s16le",
    "one_sided.mov": "-c:v copy -af pan=stereo|c1=c0 -c:a pcm_s16le",
}


def assert_same_picture(path, clean, models, tolerance=5):
    info = probe(path)
    assert info.video.width / info.video.height == pytest.approx(16 / 9, abs=0.02)
    assert info.video.rate == 25
    assert info.duration == pytest.approx(6, abs=0.1)
    ours, theirs = (list(images_at(one, TIMES, size=(160, 90))) for one in (info, probe(clean)))
    assert np.abs(np.array(ours, float) - theirs).mean(axis=(1, 2, 3)).max() < tolerance
    sight = Analysis(path, models).sight
    shots = np.array([(shot.start, shot.end) for shot in sight.shots])
    assert shots == pytest.approx(np.array(SHOTS), abs=0.045)
    assert {int(time // 1.5) for time in sight.pictures.times} == {0, 1, 2, 3}


def assert_same_sound(path, clean):
    info, expected = probe(path), read_sound(probe(clean), Span(0, 6))
    whole = np.concatenate(list(stream_sound(info)))
    assert len(whole) == round(info.duration * 16000)
    for start, heard in ((1, whole[16000:24000]), (4.5, read_sound(info, Span(4.5, 5)))):
        match = np.correlate(expected[round(start * 16000) - 800 :][:9600], heard)
        assert abs(match.argmax() - 800) <= 0.042 * 16000  # AVI is a frame out
        assert heard.std() == pytest.approx(0.212, rel=0.1)


@pytest.mark.parametrize("name", FORMS)
def test_each_form_reads_as_the_clean_file(name, resave, clean, models, caplog):
    path = resave(name, FORMS[name])
    assert_same_picture(path, clean, models)
    assert_same_sound(path, clean)
    assert probe(path).video.variable_rate == (name == "variable.mp4")
    assert not caplog.messages


@pytest.mark.parametrize(
    ("stored", "degrees", "mirrored"),
    [
        ("transpose=clock", 90, False),
        ("transpose=cclock", 270, False),
        ("hflip,vflip", 180, False),
        ("hflip", 0, True),
        ("vflip", 180, True),
        ("hflip,transpose=clock", 90, True),
        ("hflip,transpose=cclock", 270, True),
        ("transpose=clock,scale=120:320,setsar=3/2", 90, False),
    ],
)
def test_turned_and_mirrored_films_stand_upright(stored, degrees, mirrored, resave, clean, models):
    turned = resave("turned.mp4", f"-vf {stored} {X264} -an")
    path = turned.with_name("flagged.mp4")
    with av.open(turned) as source, av.open(path, "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(degrees, hflip=mirrored)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    assert_same_picture(path, clean, models)
    assert next(frames_at(probe(path), [1])).rotation == 0


@pytest.mark.parametrize(
    "saving",
    [" -flags +ildct+ilme", ",setparams=field_mode=prog", ",setfield=prog -pix_fmt yuv422p10le"],
)
def test_interlaced_film_shows_no_combing(saving, resave, tmp_path):
    fast = make_film(tmp_path / "fast.mp4", (2,), rate=50, speed=6)
    path = resave("fields.mts", f"-vf interlace=lowpass=off{saving} {X264}", fast)

    def combing(image):
        return np.abs(np.diff(image.astype(float), 2, axis=0)).mean()

    with av.open(path) as container:
        raw = next(container.decode(video=0)).to_ndarray(format="rgb24")
    assert probe(path).video.rate == 25
    for image in images_at(probe(path), [0, 1, 1.04, 1.96]):
        assert combing(image) < combing(raw) / 3


def joined(resave, first, second):
    parts = [resave("a.ts", f"-t 3 {X264} {first}"), resave("b.ts", f"-ss 3 {X264} {second}")]
    path = parts[0].with_name("joined.ts")
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def test_joined_streams_with_a_new_clock_size_and_sound_format(resave, clean, models, caplog):
    lone_intra_frames = "-x264-params bframes=0:keyint=250:min-keyint=100"
    path = joined(resave, "-c:a mp2", f"-s 160x90 -c:a mp2 -ar 32000 -ac 1 {lone_intra_frames}")
    assert_same_picture(path, clean, models)
    assert_same_sound(path, clean)
    assert not caplog.messages


@pytest.mark.parametrize(
    "second",
    [
        "-mpegts_start_pid 0x200 -output_ts_offset 3",
        "-mpegts_start_pid 0x200 -mpegts_pmt_start_pid 0x50 -mpegts_service_id 7",
        "-streamid 0:257 -streamid 1:256 -output_ts_offset 20",
        "-c:v mpeg2video -q:v 2 -c:a ac3",
    ],
)
def test_joined_recordings_with_other_streams(second, resave, clean, models, caplog):
    path = joined(resave, "-c:a mp2", f"-c:a mp2 {second}")
    assert_same_picture(path, clean, models)
    assert_same_sound(path, clean)
    assert not caplog.messages


def test_a_recording_between_two_parts_of_another(resave, clean, models):
    cuts = ["-t 2", "-ss 2 -t 2 -mpegts_start_pid 0x200", "-ss 4"]
    parts = [resave("part.ts", f"{cut} {X264} -c:a mp2").read_bytes() for cut in cuts]
    path = resave("a.ts", "-t 1")
    path.write_bytes(b"".join(parts))
    assert_same_picture(path, clean, models)
    assert_same_sound(path, clean)


@pytest.mark.parametrize("codec", ["-c:v mpeg2video -q:v 2", X264])
def test_a_new_shape_at_the_same_size_is_not_stretched(codec, resave):
    options = f"{codec} -an -vf scale=176:144,setdar="
    info = probe(joined(resave, f"{options}16/9", f"{options}4/3"))
    wide, narrow = images_at(info, [1, 5])
    assert wide.shape == narrow.shape == (144, 256, 3)
    assert (
        narrow[:, :28].max() < 8 < min(wide.max(axis=2).min(), narrow[:, 36:220].max(axis=2).min())
    )


def test_a_frame_of_another_shape_is_fitted_not_stretched(resave):
    image = image_at(probe(joined(resave, "-an", "-an -vf crop=180:180")), 5)
    assert image.shape == (180, 320, 3)
    assert image[:, :66].max() < 8 < image[:, 74:246].max(axis=2).min()


def test_frames_are_even_sized_and_tagged_bt709(resave):
    frame = next(frames_at(probe(resave("odd.mp4", FORMS["odd.mp4"])), [1]))
    assert (frame.width, frame.height, frame.format.name) == (318, 178, "yuv420p")
    assert (frame.colorspace, frame.color_trc, frame.color_primaries, frame.color_range) == (1,) * 4


def test_cover_art_is_not_the_picture(resave, clean, models):
    cover = resave("cover.jpg", "-frames:v 1 -s 600x600")
    attach = f"-i {cover} -map 1 -c copy -disposition:v:0 attached_pic"
    assert_same_picture(resave("film.mp4", f"{attach} -map 0"), clean, models)
    podcast = probe(resave("podcast.mp4", f"{attach} -map 0:a"))
    assert podcast.video is None
    assert podcast.duration == pytest.approx(6, abs=0.05)


@pytest.mark.parametrize(
    ("name", "options", "rate", "timecode"),
    [
        ("a.mov", "-timecode 14:09:42:12", 25, "14:09:42:12"),
        ("a.mov", "-r 30000/1001 -timecode 01:00:58;00", Fraction(30000, 1001), "01:00:58;00"),
        ("a.mp4", "-r 30000/1001 -timecode 01:00:58:00", Fraction(30000, 1001), "01:00:58:00"),
        ("a.mov", "-r 15 -timecode 01:00:00:14", 15, "01:00:00:14"),
        ("a.mov", "-r 100 -timecode 01:00:00:98", 100, "01:00:00:98"),
        ("a.mxf", "-timecode 10:00:00:03", 25, "10:00:00:03"),
        ("a.mov", "-r 24000/1001", Fraction(24000, 1001), "None"),
        ("a.mkv", "-vf fps=120000/1001", Fraction(120000, 1001), "None"),
        ("a.mp4", "-r 12.5", Fraction(25, 2), "None"),
    ],
)
def test_a_files_own_rate_and_timecode(name, options, rate, timecode, resave):
    video = probe(resave(name, f"-t 2 -an {options}")).video
    assert (video.own_rate, str(video.timecode)) == (rate, timecode)


def test_a_drop_flag_at_24_frames_a_second_is_ignored(resave):
    path = resave("camera.mov", "-t 1 -an -r 24 -timecode 10:20:30:12")
    data = bytearray(path.read_bytes())
    data[data.rindex(b"tmcd") + 19] |= 1  # the flags of the track's sample description
    path.write_bytes(data)
    video = probe(path).video
    assert str(video.timecode) == "10:20:30:12"


def test_a_title_that_is_not_utf8(resave):
    path = resave("tags.mkv", "-c copy -metadata title=CafX -write_crc32 0")
    path.write_bytes(path.read_bytes().replace(b"CafX", b"Caf\xe9"))
    assert probe(path).title == "Café"


@pytest.mark.parametrize(
    "name",
    ["-Q&A #3, it's [final]; café 日本語 🎬 a%20b.MP4", "http:film.mp4", "concat:a|b", "%03d.mp4"],
)
def test_awkward_names(name, clean, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(clean, tmp_path / name)
    assert np.array_equal(image_at(probe(name), 2), image_at(probe(clean), 2))
