import pytest

from coldopen.batch.films import find_films
from coldopen.batch.local import worker_count
from coldopen.batch.places import Place
from coldopen.core.errors import InputError


def found(source):
    return {film.name: film for film in find_films(Place.of(source))}


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_gives_its_films_and_nothing_else(tmp_path):
    folder = tmp_path / "reels [1960s]"
    films = ["a/reel.MOV", "b/reel.MOV", "teaser.mp4", "x*.mkv", "x*.mp4"]
    touch(folder, *films, "a/Reel.SRT", "notes.txt", "a/._reel.MOV", ".Trash/old.mp4")
    touch(folder, "x.mp4.coldopen/teaser.mp4", "out/teaser-2.mp4", "out/plan.json")
    assert list(found(folder)) == films
    assert found(folder)["a/reel.MOV"].subtitles.local == folder / "a/Reel.SRT"


def test_links_to_films_count(tmp_path):
    touch(tmp_path, "store/a.mp4", "chosen/notes.txt")
    (tmp_path / "chosen/link.mp4").symlink_to(tmp_path / "store/a.mp4")
    assert list(found(tmp_path / "chosen")) == ["link.mp4"]


def test_linked_folders_are_followed_once(tmp_path, caplog):
    touch(tmp_path, "store/b.mp4", "chosen/real/a.mp4", "private/c.mp4")
    links = {"alias": "chosen/real", "more": "store", "more/back": "chosen", "up": ".", "usb": "x"}
    for name, target in links.items():
        (tmp_path / "chosen" / name).symlink_to(tmp_path / target)
    assert list(found(tmp_path / "chosen")) == ["more/b.mp4", "real/a.mp4"]
    assert "up is passed over" in caplog.text and "usb cannot be reached" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("list.txt", "a, b.mp4\nsub/café.mov\n", "utf-8"),
        ("list.txt", '# Mine\r\n\r\n"{}/a, b.mp4"\r\n sub\\café.mov \r\na, b.mp4', "utf-16"),
        ("list.csv", 'Title,File\nFirst,"a, b.mp4"\n,\nSecond,sub/café.mov\n', "utf-8-sig"),
        ("list.csv", "Our films\nYear;Path\n1961;a, b.mp4\n1962;sub/café.mov\n", "cp1252"),
        ("list.tsv", "a, b.mp4\t1961\nsub/café.mov\t1962\n", "utf-8"),
    ],
)
def test_lists_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.format(tmp_path).encode(encoding))
    films = found(tmp_path / name)
    assert list(films) == ["a, b.mp4", "sub/café.mov"]
    assert [film.place.local for film in films.values()] == [tmp_path / name for name in films]


def test_namesakes_from_elsewhere_get_folders_of_their_own_inside_the_output(tmp_path):
    listing = tmp_path / "lists" / "list.txt"
    touch(tmp_path, "lists/list.txt")
    listing.write_text("../a/reel.mp4\n")
    (alone,) = found(listing)
    listing.write_text("../b/reel.mp4\n../a/reel.mp4\nmemory://c/reel.mp4\n")
    names = list(found(listing))
    assert len(names) == 3 and names[1] == alone
    assert all(name.endswith("/reel.mp4") and ".." not in name for name in names)


def test_what_is_no_archive_gets_a_sentence(tmp_path):
    touch(tmp_path, "empty/notes.txt", "film.mp4")
    for name, cause in (("empty", "no films"), ("absent", "no folder"), ("film.mp4", "one film")):
        with pytest.raises(InputError, match=cause):
            found(tmp_path / name)
    with pytest.raises(InputError, match="Cannot use nonsense://"):
        found("nonsense://films")


@pytest.mark.parametrize(
    ("cores", "gigabytes", "workers"),
    [(1, 24, 1), (2, 24, 1), (16, 64, 8), (16, 15, 2), (16, 3, 1)],
)
def test_workers_fit_the_cores_and_the_memory(cores, gigabytes, workers):
    assert worker_count(cores, gigabytes * 10**9) == workers
