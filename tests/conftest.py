from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def _cache_for_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLDOPEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("COLDOPEN_CACHE_GB", raising=False)
        yield


@pytest.fixture(autouse=True)
def _private_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's cache, or another test's."""
    monkeypatch.setenv("COLDOPEN_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def shared():
    """The evaluation material, in a folder beside the repository."""
    if not SHARED.is_dir():
        pytest.skip("the evaluation material is not in ../shared")
    return SHARED


@pytest.fixture
def models():
    from fakes import fake_models

    return fake_models()
