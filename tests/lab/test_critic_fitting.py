import json

import pytest
from stories import EVERY, SENTENCES, subtitle_file

from coldopen.core.errors import InputError
from coldopen.lab.story import critic


def labels(folder, grade_of, films=3):
    subtitle_file(folder / "x.vtt", SENTENCES)
    takes = [
        {"quotes": [[row * EVERY, (row + 1) * EVERY] for row in rows], "grade": grade_of(rows)}
        | {"sense": 2, "true": 1, "subject": 1, "pull": 1}
        for rows in [(1, 2), (1, 3), (1, 8), (2, 17), (7, 8), (3, 14), (12, 18)]
    ]
    film = {"film": "x.vtt", "kind": "documentary", "title": "Skerry Point", "takes": takes}
    film |= {"subject": SENTENCES[1], "question": "Could the keeper keep the light alive?"}
    (path := folder / "takes.jsonl").write_text("\n".join([json.dumps(film)] * films))
    return path


def test_the_weights_learn_what_the_grades_favour(tmp_path, models):
    path = labels(tmp_path, lambda rows: 4 if rows[1] - rows[0] == 1 else 0)
    films = critic.read_takes(path, tmp_path, models)
    figures = critic.cross_validate(films)

    assert critic.fit(films)["skips little"] > 0
    assert figures["with"]["correlation"] > figures["without"]["correlation"]


def test_a_line_that_is_no_film_is_named(tmp_path, models):
    path = labels(tmp_path, sum, films=1)
    path.write_text(path.read_text() + '\n{"film": "x.vtt"}')
    with pytest.raises(InputError, match="Line 2"):
        critic.read_takes(path, tmp_path, models)
