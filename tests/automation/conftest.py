import pytest

from automating import record_steps


@pytest.fixture(scope="session")
def steps(tmp_path_factory):
    """Launches 0 to 6: steady twice, scale, steady, wave, scale, steady."""
    return record_steps(tmp_path_factory.mktemp("steps"), "steady*2", "scale",
                        "steady", "wave", "scale", "steady")
