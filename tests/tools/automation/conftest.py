import pytest

from automating import KERNELS
from kernels import record_kernels


@pytest.fixture(scope="session")
def steps(tmp_path_factory):
    """Launches 0 to 6: steady twice, scale, steady, wave, scale, steady."""
    return record_kernels(tmp_path_factory.mktemp("steps"), KERNELS,
                          "steady*2", "scale", "steady", "wave", "scale",
                          "steady")
