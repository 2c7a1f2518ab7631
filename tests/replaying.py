"""What the tests of `replay` share: kernels, and ways to read results."""

import contextlib
import shlex
import sqlite3

from harness import cldiverge
from kernels import PRELUDE

# `steady` never changes. The others go wrong under one -D flag each.
KERNELS = PRELUDE + """
kernel void steady(global uint *a) { a[I] += 1; }
kernel void scale(global uint *a) { a[I] = I * FACTOR; }
kernel void crash(global uint *a) {
#ifdef CRASH
    a[I + ((size_t)1 << 44)] = 1;
#endif
    a[I] += 2;
}
kernel void hang(global volatile uint *a) {
#ifdef HANG
    for (;;) a[I] += 1;
#endif
    a[I] += 3;
}
"""


def verdicts(report):
    return [launch["verdict"] for launch in report["launches"]]


def run_suggestion(result, **options):
    """Runs the command that the output ends with."""
    last = shlex.split(result.stdout.splitlines()[-1])
    assert last[:2] == ["Next:", "cldiverge"], str(result)
    return cldiverge(*last[2:], **options)


def contents(capture):
    """What each launch found in its memory, and what it left there."""
    with contextlib.closing(sqlite3.connect(capture)) as db:
        return db.execute(
            "SELECT launch, before_digest, after_digest FROM command "
            "JOIN access ON owner = id WHERE launch >= 0 "
            "ORDER BY launch, position").fetchall()
