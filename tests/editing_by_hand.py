"""Changes to an output folder, as a user makes them in a text editor."""

import json
from contextlib import contextmanager


@contextmanager
def edited_json(path):
    data = json.loads(path.read_bytes())
    yield data
    path.write_text(json.dumps(data), "utf-8")


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def contents(folder):
    """Every visible file's bytes, by its path from the folder."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(f): (folder / f).read_bytes() for f in files if ".coldopen" not in f.parts}
