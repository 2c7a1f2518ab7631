"""An interrupted replay leaves neither processes nor files behind."""

import os
import signal
import time

import pytest

from harness import CLDIVERGE, start
from kernels import record_kernels
from replaying import KERNELS


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def processes_in(folder):
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            if os.readlink(f"/proc/{name}/cwd").startswith(str(folder)):
                found.append(name)
        except OSError:
            pass
    return found


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_an_interrupted_replay(tmp_path, ending):
    (tmp_path / "kernels.h").write_text(KERNELS)
    capture = record_kernels(tmp_path, '#include "kernels.h"\n', "=-I .",
                             "hang", cwd=tmp_path)
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    with start(CLDIVERGE, "replay", capture, "--add-flags", "-DHANG",
               env={"TMPDIR": temporary},
               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
               ) as process:
        wait_until(lambda: processes_in(temporary))
        process.send_signal(ending)
        assert process.wait() == -ending
        wait_until(lambda: not processes_in(temporary))
        wait_until(lambda: not list(temporary.glob("cldiverge*")))
