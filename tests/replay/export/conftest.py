import numpy as np
import pytest

pytest.register_assert_rewrite("exporting")

from exporting import BODIES, BODY, COUNT  # noqa: E402
from kernels import record_kernel  # noqa: E402


@pytest.fixture(scope="session")
def bodies(tmp_path_factory, oclgrind):
    """Three launches of BODIES. Oclgrind is the quickest to build."""
    start = np.zeros(COUNT, BODY)
    start["tag"] = -np.arange(COUNT)
    start["position"] = np.arange(3 * COUNT).reshape(COUNT, 3)
    extra = np.zeros(1, BODY)
    extra["mass"] = 0.25
    return record_kernel(
        tmp_path_factory.mktemp("bodies"),
        "#ifndef BIAS\n#define BIAS 1.0f\n#endif" + BODIES, start,
        np.ones((COUNT, 4), np.float32), np.zeros(COUNT, np.float16),
        np.arange(7, dtype=np.uint8), np.float32(0.1),
        np.int64(-7 << 32 | 3), extra[0], launches=3, on=oclgrind)
