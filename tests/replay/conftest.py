import pytest

from replaying import KERNELS, record_kernels


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Launches 0 to 5: steady, scale, crash, hang, scale, steady."""
    return record_kernels(tmp_path_factory.mktemp("mixed"), KERNELS, "steady",
                          "scale", "crash", "hang", "scale", "steady")
