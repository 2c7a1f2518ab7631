"""Each signal reaches the application once, however it was sent."""

import os
import signal

import pytest

import harness

# Prints the signals that it gets, up to the last real-time one.
LISTENER = """
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
if sys.argv[1] == "own-group":
    os.setpgid(0, 0)
print("ready", flush=True)
while (number := signal.sigwait(signal.valid_signals())) != signal.SIGRTMAX:
    print(int(number), flush=True)
"""


def to_each_process(pid, number):
    """As systemd and Slurm do."""
    with open(f"/proc/{pid}/task/{pid}/children") as children:
        for child in children.read().split():
            if os.getsid(int(child)) == pid:
                os.kill(int(child), number)
    os.kill(pid, number)


@pytest.mark.parametrize("send, group", [
    (os.kill, "same-group"), (os.killpg, "same-group"),
    (to_each_process, "same-group"), (os.killpg, "own-group")])
def test_a_signal_arrives_once(tmp_path, send, group):
    if send is to_each_process and not os.path.exists(
            "/proc/thread-self/children"):
        pytest.skip("this kernel does not list a process's children")
    # Real-time signals are queued, so a second one cannot go unnoticed.
    numbers = signal.SIGTERM, signal.SIGINT, signal.SIGXCPU, signal.SIGRTMIN
    with harness.start(harness.CLDIVERGE, "record", "--", harness.PYTHON, "-c",
                       LISTENER, group, cwd=tmp_path) as process:
        assert process.stdout.readline() == "ready\n"
        for number in numbers:
            send(process.pid, number)
            assert int(process.stdout.readline()) == number
        process.send_signal(signal.SIGRTMAX)
        assert process.stdout.read() == ""


def test_the_application_keeps_its_signal_settings(tmp_path):
    look = "grep", "^Sig[BI]", "/proc/self/status"
    for disposition in signal.SIG_DFL, signal.SIG_IGN:
        def prepare():
            signal.signal(signal.SIGXFSZ, disposition)

        assert harness.run_recorded(
            tmp_path / "run.db", *look, status=2, preexec_fn=prepare
        ).stdout == harness.run(*look, preexec_fn=prepare).stdout
