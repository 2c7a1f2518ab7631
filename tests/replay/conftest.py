import functools
import platform

import pytest

from harness import program, record, record_scenario
from kernels import PRELUDE, record_kernels
from replaying import KERNELS

# The processor's cycle counter makes `noisy` vary for certain, by 0 to 15.
NOISY = PRELUDE + """
#ifndef BIAS
#define BIAS 0
#endif
kernel void steady(global uint *a) { a[I] += 1 + BIAS; }
kernel void noisy(global uint *a) {
    uint x = ((uint)__builtin_readcyclecounter() + I * 7919) * 2654435761u;
    a[I] = BIAS + ((x ^ x >> 15) * 2246822519u >> 28);
}
"""


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Launches 0 to 5: steady, scale, crash, hang, scale, steady."""
    return record_kernels(tmp_path_factory.mktemp("mixed"), KERNELS, "steady",
                          "scale", "crash", "hang", "scale", "steady")


@pytest.fixture(scope="session")
def chains(tmp_path_factory):
    """Records a scenario of programs/chains.c, once for each way."""
    @functools.lru_cache(maxsize=None)
    def recorded(scenario, options="", light=False):
        return record_scenario(tmp_path_factory.mktemp(scenario), "chains",
                               scenario, options, flags=["--light"] * light)
    return recorded


@pytest.fixture(scope="session")
def nbody(tmp_path_factory):
    return record(tmp_path_factory.mktemp("nbody") / "run.db",
                  program("nbody", "docs/examples"))


@pytest.fixture(scope="session")
def noisy(tmp_path_factory, pocl):
    """Records launches 0 to 3 on PoCL: steady, noisy, steady, steady."""
    if platform.machine() != "x86_64":
        pytest.skip("kernels can read the cycle counter only on x86-64")

    @functools.lru_cache(maxsize=None)
    def recorded(*flags):
        return record_kernels(tmp_path_factory.mktemp("noisy"), NOISY,
                              "steady", "noisy", "steady*2", on=pocl,
                              flags=flags)
    return recorded
