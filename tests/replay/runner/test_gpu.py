"""A GPU's division may be 2.5 ULP off, while PoCL rounds correctly."""

import numpy as np
import pytest

from harness import assert_identical, program, record, replay

CORRECTLY_ROUNDED = "-cl-fp32-correctly-rounded-divide-sqrt"


def record_reciprocals(folder, runtime, flags=""):
    name = f"{runtime.name}{flags}"
    results = folder / f"{name}.bin"
    capture = record(folder / f"{name}.db", program("quotients"),
                     f"-DRECIPROCAL {flags}", results, on=runtime)
    return capture, np.fromfile(results, np.int32).astype(np.int64)


@pytest.mark.parametrize("recorded_on_gpu", [False, True])
def test_reciprocals_differ_between_cpu_and_gpu(tmp_path, pocl, nvidia,
                                                recorded_on_gpu):
    on_cpu, cpu_bits = record_reciprocals(tmp_path, pocl)
    on_gpu, gpu_bits = record_reciprocals(tmp_path, nvidia)
    capture, target = (on_gpu, pocl) if recorded_on_gpu else (on_cpu, nvidia)

    found = replay(capture, on=target, status=1)["first_divergence"]

    assert found["differing"] == np.count_nonzero(cpu_bits != gpu_bits) > 0
    assert found["first_index"] == np.flatnonzero(cpu_bits != gpu_bits)[0]
    assert found["max_ulp"] == np.abs(cpu_bits - gpu_bits).max()


def test_correct_rounding_makes_them_agree(tmp_path, pocl, nvidia):
    on_cpu, _ = record_reciprocals(tmp_path, pocl)
    on_gpu, _ = record_reciprocals(tmp_path, nvidia, CORRECTLY_ROUNDED)

    assert_identical(replay(on_cpu, "--add-flags", CORRECTLY_ROUNDED,
                            on=nvidia))
    assert_identical(replay(on_gpu, on=pocl))
