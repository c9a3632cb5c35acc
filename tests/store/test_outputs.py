import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.store.outputs import RECORDS, is_edited, write_editable


def test_edits_are_kept_and_the_new_result_goes_beside_them(tmp_path, caplog):
    plan = tmp_path / "plan.json"
    assert write_editable(plan, "one") == write_editable(plan, "two") == plan
    assert not is_edited(plan) and not caplog.text
    plan.write_text("mine")
    beside = write_editable(plan, "three")
    assert beside.name == "plan.new.json" and beside.name in caplog.text
    assert write_editable(plan, "four") == beside
    beside.write_text("also mine")
    assert write_editable(plan, "five").name == "plan.new2.json"
    assert [p.read_text() for p in sorted(tmp_path.glob("p*"))] == ["mine", "also mine", "five"]


def test_a_file_that_was_there_before_is_the_users(tmp_path):
    (tmp_path / "thumbnail.jpg").write_bytes(b"\xffmine")
    assert write_editable(tmp_path / "thumbnail.jpg", b"\xffnew").read_bytes() == b"\xffnew"
    assert (tmp_path / "thumbnail.jpg").read_bytes() == b"\xffmine"


def test_an_edit_that_a_later_result_agrees_with_is_still_an_edit(tmp_path):
    path = write_editable(tmp_path / "transcript.srt", "misheard")
    path.write_text("corrected")
    assert write_editable(path, "corrected") == path
    assert is_edited(path)


def test_the_record_moves_with_the_folder_and_losing_it_loses_nothing(tmp_path):
    write_editable(tmp_path / "a" / "kept.txt", "ours")
    write_editable(tmp_path / "a" / "edited.txt", "ours").write_text("mine")
    moved = shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=shutil.copy)
    assert [is_edited(moved / name) for name in ("kept.txt", "edited.txt")] == [False, True]
    shutil.rmtree(moved / RECORDS)
    assert write_editable(moved / "edited.txt", "new") != moved / "edited.txt"


@pytest.mark.parametrize("renames", range(3))
def test_stopping_between_any_two_writes_leaves_nothing_looking_edited(tmp_path, renames):
    path, replace, left = write_editable(tmp_path / "plan.json", "old"), Path.replace, [renames]

    def stop_at_some_point(self, target):
        left[0] -= 1
        if left[0] < 0:
            raise KeyboardInterrupt
        return replace(self, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_some_point)
        write_editable(path, "new")
    assert path.read_text() in ("old", "new")
    assert write_editable(path, "newer") == path


def test_runs_at_once_do_not_take_each_other_for_the_user(tmp_path):
    path = tmp_path / "plan.json"
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda number: write_editable(path, str(number)), range(12))) == {path}
    assert not is_edited(path)


@settings(max_examples=30)
@given(st.lists(st.integers(-2, 2), max_size=8))
def test_no_order_of_runs_and_edits_loses_an_edit(tmp_path_factory, steps):
    folder, edits = tmp_path_factory.mktemp("out"), {}
    for number, step in enumerate(steps):
        present = sorted(folder.glob("plan*"))
        if step < 0 and present:
            path = present[step % len(present)]
            edits[path] = f"edit {number}"
            path.write_text(edits[path])
        else:
            assert write_editable(folder / "plan.json", f"run {step}").read_text() == f"run {step}"
        assert {path: path.read_text() for path in edits} == edits
