"""Records a kernel and hands it to tests/analysis/instrument/tracer.c."""

import json

import numpy as np
import pytest

from harness import ROOT, run, runtime
from kernels import record_kernel

TRACER = ROOT / "tests/analysis/instrument/tracer"

# Oclgrind builds quickly, and fuses a*b+c on any processor unless this
# forbids it.
SWITCH = "#ifdef STRICT\n#pragma OPENCL FP_CONTRACT OFF\n#endif\n"
STRICT = ("--add-flags", "-DSTRICT")


def reals(count=64, low=1, high=2, seed=1, dtype=np.float32):
    return np.random.RandomState(seed).uniform(low, high, count).astype(dtype)


def zeros(count=64, dtype=np.float32):
    return np.zeros(count, dtype)


def line_of(source, mark="HERE"):
    """The number of the only line that has the mark."""
    (number,) = (number for number, line in enumerate(source.split("\n"), 1)
                 if mark in line)
    return number


def tracer(capture, *words, **settings):
    """One answer for each kernel."""
    if not TRACER.exists():
        pytest.skip("the tracer is not among the installed test programs")
    result = run(TRACER, capture, *words, leaks=True, **settings)
    return [json.loads(line) for line in result.stdout.splitlines()]


class Case:
    """A recorded launch of the kernel `k`."""

    def __init__(self, folder, source, *arguments, on="oclgrind", **options):
        self.source = source
        self.on = runtime(on) if isinstance(on, str) else on
        self.capture = record_kernel(folder, source, *arguments, on=self.on,
                                     **options)

    def ask(self, *words, **settings):
        (answer,) = tracer(self.capture, *words, on=self.on, **settings)
        assert answer["reason"] is None, answer
        return answer

    def trace(self, *words, **settings):
        return self.ask("trace", *words, **settings)["trace"]

    def first(self, *words, **settings):
        """The first operation that differs, which must be at the mark."""
        trace = self.trace(*words, **settings)
        assert trace["first"], trace
        place = trace["first"]["place"]["as_passed"]
        assert place["line"] == line_of(self.source), trace
        return trace["first"]

    def rounding(self, *words):
        return self.ask("rounding", *words)["rounding"]["answer"]
