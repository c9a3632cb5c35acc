import pytest

from coldopen.render.lettering import title_lines


@pytest.mark.parametrize(
    ("title", "lines"),
    [
        ("The S90: A New Era", ["The S90", "A New Era"]),
        ("Skerry Point - A Light at Sea", ["Skerry Point", "A Light at Sea"]),
        ("The Identity of 1 - x", ["The Identity of 1 - x"]),
    ],
)
def test_a_subtitle_is_parted_from_its_title_but_a_difference_is_not(title, lines):
    assert title_lines(title) == lines
