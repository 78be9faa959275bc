from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither touch the user's cache nor reach the internet."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MUNDO_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MUNDO_OFFLINE", "1")
        yield
