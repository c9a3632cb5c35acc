import pytest
from stories import SENTENCES, subtitle_file

import coldopen
from coldopen.story.moments import Material


@pytest.fixture
def project(tmp_path, models):
    return coldopen.open(subtitle_file(tmp_path / "x.vtt", SENTENCES), models=models)


@pytest.fixture
def material(project):
    return Material(project.analysis, project.tools)
