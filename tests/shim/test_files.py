"""The capture beside the application's descriptors, and beside readers."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import time

import pytest

import harness
from harness import CLDIVERGE, program
from recording import Capture, only_on, record_unnoticed, run_bare

# A GPU's driver does not survive the loss of its own descriptors.
on_cpu = only_on("pocl")
NO_LOCKS = ["lustre-without-locks", "nfs-without-locks"]


def restricted(system):
    """The words that run a command as on that system."""
    words = program("restricted"), system
    run_bare(*words, "true")
    return words


def record_descriptors(folder, runtime, system, *words, **options):
    return record_unnoticed(folder / "run.db", *restricted(system),
                            program("descriptors"), *words, runtime=runtime,
                            cwd=folder, **options)


def assert_whole(capture, launches):
    assert capture.complete()
    harness.cldiverge("check", capture.path)
    capture.assert_replays(launches)


@on_cpu
@pytest.mark.parametrize("system", ["usual", "old-linux", "old-container"])
@pytest.mark.parametrize("first", [[], ["close"]], ids=["dup2", "close"])
def test_the_application_takes_every_descriptor(tmp_path, runtime, system,
                                                first):
    capture = record_descriptors(tmp_path, runtime, system, "take-all", *first)
    assert capture.result.stdout == "intact\n" * 2
    assert_whole(capture, 12)


@on_cpu
@pytest.mark.parametrize("system", ["usual", "old-linux"])
def test_a_thread_keeps_closing_descriptors(tmp_path, runtime, system):
    assert_whole(record_descriptors(tmp_path, runtime, system, "keep-closing"),
                 12)


@on_cpu
@pytest.mark.parametrize("system", ["usual", "old-linux"])
def test_the_shim_keeps_no_pipe_open(tmp_path, runtime, system):
    capture = record_descriptors(tmp_path, runtime, system, "end-pipe")
    assert capture.result.stdout == "ended: 1\n"


@on_cpu
@pytest.mark.parametrize("system", ["usual", "old-linux"])
def test_the_application_sees_no_descriptor_of_ours(tmp_path, runtime, system):
    capture = record_descriptors(tmp_path, runtime, system, "list-open")
    assert capture.result.stdout == "0 is open\n1 is open\n2 is open\n"


@on_cpu
def test_no_message_goes_to_a_file_in_place_of_stderr(tmp_path, runtime):
    capture = record_descriptors(tmp_path, runtime, "usual", "reuse-stderr",
                                 flags=["--max-size", "4M"])
    assert (tmp_path / "own.txt").read_text() == "the application's own\n\0"
    assert "size limit" in capture.value("SELECT stop_reason FROM run")


@pytest.mark.parametrize("system", NO_LOCKS)
def test_a_file_system_without_locks(tmp_path, system):
    command = *restricted(system), CLDIVERGE
    harness.run(*command, "record", "--", program("lifecycle"), "noise", 6,
                cwd=tmp_path)
    harness.run(*command, "replay", "run.db", "-o", "again.db", cwd=tmp_path)
    harness.run(*command, "diff", "run.db", "again.db", cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["again.db", "run.db"]
    assert_whole(Capture(tmp_path / "run.db"), 6)


@contextlib.contextmanager
def preloaded(path, *command):
    """Yields a recording under way, whose application printed one line."""
    env = {"LD_PRELOAD": harness.preload(harness.SHIM),
           "CLDIVERGE_OUTPUT": path}
    with harness.start(*command, env=env) as process:
        process.stdout.readline()
        yield process


def stop_in_mid_write(process, journal):
    while True:
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        if journal.exists() and journal.stat().st_size > 1024:
            return
        process.send_signal(signal.SIGCONT)
        time.sleep(0.003)


def test_without_locks_only_a_dead_writer_is_rolled_back(tmp_path):
    path, journal = tmp_path / "run.db", tmp_path / "run.db-journal"
    without_locks = restricted(NO_LOCKS[0])
    with preloaded(path, *without_locks, program("lifecycle"),
                   "endless") as writer:
        stop_in_mid_write(writer, journal)
        with harness.start(*without_locks, CLDIVERGE, "check", path) as reader:
            time.sleep(1)
            assert journal.exists() and reader.poll() is None
            writer.kill()
            writer.wait()
            assert reader.wait(harness.TIME_LIMIT) == 0
    assert not journal.exists()


def launches_in(path):
    return Capture(path).value("SELECT count(*) FROM launches")


def open_query(path):
    """A connection that has not finished its query, and so holds a lock."""
    db = sqlite3.connect(path, isolation_level=None)
    db.execute("BEGIN")
    return db, db.execute("SELECT count(*) FROM launches").fetchone()


def test_readers_that_stay_do_not_hold_up_the_recording(tmp_path):
    path = tmp_path / "run.db"
    readers = []
    with preloaded(path, program("lifecycle"), "endless") as writer:
        for _ in range(2):
            readers.append(open_query(path))
            while launches_in(path) < readers[-1][1][0] + 3:
                assert writer.poll() is None
                time.sleep(0.05)
        writer.kill()
        assert writer.communicate()[1] == ""
    for db, first_answer in readers:
        assert db.execute("PRAGMA quick_check").fetchone() == ("ok",)
        assert first_answer == db.execute(
            "SELECT count(*) FROM launches").fetchone()
        db.close()
    harness.cldiverge("check", path)
    assert os.listdir(tmp_path) == ["run.db"]


def test_a_reader_does_not_keep_the_capture_from_being_sealed(tmp_path):
    path = tmp_path / "run.db"
    with harness.start(CLDIVERGE, "record", "-o", path, "--",
                       program("lifecycle"), "until-told",
                       stdin=subprocess.PIPE) as recording:
        recording.stdout.readline()
        db, _ = open_query(path)
        recording.communicate("", timeout=harness.TIME_LIMIT)
        assert recording.returncode == 0
        assert_whole(Capture(path), 2)
        db.close()


@pytest.mark.parametrize("flags, least, most",
                         [([], 0, 0), (["--sync"], 5, 99)],
                         ids=["default", "sync"])
def test_sync_reaches_the_disk(tmp_path, flags, least, most):
    trace = harness.need_command("strace"), "-fy", "-o", tmp_path / "trace"
    if harness.run(*trace, "true", status=None).status != 0:
        pytest.skip("this user cannot trace processes")
    harness.run(*trace, "-e", "trace=fsync,fdatasync", CLDIVERGE, "record",
                "-o", tmp_path / "run.db", *flags, "--", program("lifecycle"),
                "plain", 5, env={"LSAN_OPTIONS": "detect_leaks=0"})
    calls = (tmp_path / "trace").read_text()
    for synced in "run.db>", "run.db-journal>", f"{tmp_path.name}>":
        assert least <= calls.count(synced) <= most
