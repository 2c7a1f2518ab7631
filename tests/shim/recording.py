"""Runs an application bare and recorded, and looks into the capture."""

import contextlib
import sqlite3
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import craft
import harness
import runtimes

# Far more than any scenario takes. A deadlock costs this long.
TIME_LIMIT = 60
# As in programs/support/support.h.
ITEMS = 256

# Bits of command.marks.
DEFERRED = 1
COMMAND_BUFFER = 2


def on(*names):
    """Repeats a test, as `runtime`, on these and on the default runtime.

    The repeats on runtimes that are slow to start are for the long run.
    """
    wanted = dict.fromkeys((harness.DEFAULT_RUNTIME, *names))
    slow = {"intel", "pocl7"} - {harness.DEFAULT_RUNTIME}
    return pytest.mark.parametrize("runtime", [
        harness.long(name) if name in slow else name for name in wanted])


def only_on(*names):
    return pytest.mark.parametrize("runtime", names)


everywhere = on(*(name for name in runtimes.LIBRARIES if name != "nvidia"))


def counting(first=0, count=ITEMS):
    return np.arange(first, first + count, dtype=np.uint32)


def advanced(values, times=1, factor=3):
    """What the kernel `advance` makes of them."""
    for _ in range(times):
        values = values * np.uint32(factor) + np.uint32(1)
    return values


def digest(data):
    """The name of one chunk, computed without cldiverge's code."""
    data = bytes(data)
    assert len(data) <= craft.CHUNK
    return craft.digest(data)


def digests(*contents):
    return [digest(content) for content in contents]


@dataclass
class Capture:
    path: Path
    runtime: str = harness.DEFAULT_RUNTIME
    # Of the recorded run.
    result: harness.Result = None
    env: dict = None

    def rows(self, sql, *values):
        uri = f"{self.path.as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as db:
            return db.execute(sql, values).fetchall()

    def column(self, sql, *values):
        return [value for value, in self.rows(sql, *values)]

    def value(self, sql, *values):
        value, = self.column(sql, *values)
        return value

    def launches(self, column="launch"):
        return self.column(f"SELECT {column} FROM command WHERE launch >= 0 "
                           "ORDER BY launch")

    def accesses(self, column, kind="launch"):
        return self.column(
            f"SELECT {column} FROM access JOIN command ON owner = command.id "
            "WHERE kind = ? ORDER BY owner, position", kind)

    def inputs(self):
        return self.accesses("before_digest")

    def outputs(self):
        return self.accesses("after_digest")

    def complete(self):
        # To `show`, a capture without launches is trouble.
        status = 0 if self.launches() else 2
        return harness.show(self.path, status=status)["complete"]

    def replay(self, *arguments, **options):
        options = {"on": self.runtime, "env": self.env, **options}
        return harness.replay(self.path, *arguments, **options)

    def verdicts(self, *arguments, **options):
        report = self.replay(*arguments, status=(0, 1, 2), **options)
        return [launch["verdict"] for launch in report["launches"]]

    def assert_replays(self, launches=None):
        harness.assert_identical(self.replay(), launches)

    def assert_faithful(self, launches):
        """The capture is whole, replays, and shows up a changed kernel."""
        assert self.launches() == list(range(launches))
        assert self.value("SELECT state FROM run") == "sealed"
        self.assert_replays(launches)
        changed = self.verdicts("--add-flags", "-DFACTOR=5")
        assert changed == ["diverged"] * launches


def run_bare(*command, **options):
    return harness.run(*command, may_skip=True, **options)


def record_unnoticed(path, *command, runtime=harness.DEFAULT_RUNTIME,
                     flags=(), **options):
    """Records a command, which must behave as it does when run bare."""
    options = {"on": runtime, "timeout": TIME_LIMIT, **options}
    bare = run_bare(*command, **options)
    result = harness.run_recorded(path, *command, flags=flags, **options)
    assert result.stdout == bare.stdout, str(result)
    return Capture(path, runtime, result, options.get("env"))
