import pytest
from web.conftest import folder, made  # noqa: F401  (the editor's film and teaser)

import coldopen


@pytest.fixture
def teaser(folder, models):  # noqa: F811
    return coldopen.load(folder, models=models)
