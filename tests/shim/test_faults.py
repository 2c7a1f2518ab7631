"""Crashes, kills and full disks: what is left must open, and say so."""

import os
import random
import resource
import shutil
import signal
import time

import pytest

import harness
from harness import CLDIVERGE, program
from recording import Capture, only_on, run_bare

KILLS = int(os.environ.get("CLDIVERGE_TEST_KILLS", 6))
MIB = 1 << 20


def died_of(number):
    """A shell cannot tell these two apart."""
    return -number, 128 + number


def copied_alone(folder):
    """The one file in the folder, checked, in a place of its own."""
    path, = folder.iterdir()
    (folder / "elsewhere").mkdir()
    copy = folder / "elsewhere" / "copy.db"
    shutil.copy(path, copy)
    harness.cldiverge("check", copy)
    return Capture(copy)


@pytest.mark.parametrize("name", ["SIGABRT", "SIGSEGV", "SIGKILL", "SIGINT"])
def test_a_signal_loses_nothing_older_than_a_second(tmp_path, name):
    number = signal.Signals[name].value
    harness.run_recorded(tmp_path / "run.db", program("lifecycle"),
                         "sudden-end", number, status=died_of(number))
    capture = copied_alone(tmp_path)
    assert not capture.complete()
    assert name in capture.value("SELECT ending FROM run")
    assert capture.verdicts() == ["identical"] * 3


def test_an_exit_without_handlers(tmp_path):
    harness.run_recorded(tmp_path / "run.db", program("lifecycle"),
                         "sudden-end", 0, status=7)
    copied_alone(tmp_path).assert_replays(3)


def test_an_exit_without_handlers_under_a_plain_preload(tmp_path):
    harness.run_preloaded(tmp_path / "run.db", program("lifecycle"),
                          "result-then-exit")
    assert Capture(tmp_path / "run.db").verdicts() == ["identical"]


def test_the_exit_status_is_passed_on(scenario):
    assert scenario("lifecycle", "exit-status", status=7).complete()


def test_a_kill_without_record_to_tidy_up(tmp_path):
    harness.run_preloaded(tmp_path / "run.db", program("lifecycle"),
                          "sudden-end", 9, status=-9)
    capture = Capture(tmp_path / "run.db")
    assert not capture.complete()
    assert capture.verdicts() == ["identical"] * 3


def run_deadly(tmp_path, runtime, *flags):
    return harness.run_recorded(tmp_path / "run.db", program("lifecycle"),
                                "deadly-kernel", flags=flags, on=runtime,
                                status=died_of(signal.SIGSEGV))


@only_on("pocl")
def test_sync_is_suggested_after_a_crash(tmp_path, runtime):
    assert "--sync" in run_deadly(tmp_path, runtime).stderr


@only_on("pocl", "intel")
@pytest.mark.parametrize("flags", [[], ["--sync"]])
def test_the_launch_that_killed_the_process_is_kept(tmp_path, runtime, flags):
    run_deadly(tmp_path, runtime, *flags)
    capture = copied_alone(tmp_path)
    assert capture.launches("state") == ["done", "done", "unfinished"]
    assert capture.inputs()[2] == capture.outputs()[1]
    *_, deadly = capture.replay(on=runtime, status=(1, 2))["launches"]
    assert deadly["verdict"] == "failed"
    assert "SEGV" in str(deadly)


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_at_any_moment(tmp_path, seed):
    with harness.start(CLDIVERGE, "record", "-o", tmp_path / "run.db", "--",
                       program("lifecycle"), "endless") as process:
        application = int(process.stdout.readline())
        time.sleep(random.Random(seed).uniform(0, 1.2))
        os.kill(application, signal.SIGKILL)
        assert process.wait(harness.TIME_LIMIT) in died_of(signal.SIGKILL)
    capture = copied_alone(tmp_path)
    assert not capture.complete()
    launches = capture.launches()
    assert launches == list(range(len(launches)))
    if launches:
        *earlier, last = capture.verdicts()
        assert set(earlier) <= {"identical"}
        assert last in ("identical", "skipped")
    # Two hundred of these would fill a disk.
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("seed", range(KILLS // 3))
def test_a_kill_as_the_capture_appears(tmp_path, seed):
    path = tmp_path / "run.db"
    env = {"LD_PRELOAD": harness.preload(harness.SHIM),
           "CLDIVERGE_OUTPUT": path}
    with harness.start(program("lifecycle"), "endless", env=env) as process:
        while not path.exists():
            assert process.poll() is None
        time.sleep(random.Random(seed).uniform(0, 0.002))
        process.kill()
        process.wait()
    harness.cldiverge("check", path)


def assert_stopped(capture):
    """Recording ended early, and what it had by then is good."""
    assert not capture.complete()
    harness.cldiverge("check", capture.path)
    assert len(capture.launches()) < 24
    if capture.launches():
        assert set(capture.verdicts()) <= {"identical", "skipped"}


def run_noise_preloaded(path, **options):
    """The application finishes as usual, and the shim says one line."""
    command = program("lifecycle"), "noise", 24
    bare = run_bare(*command)
    result = harness.run_preloaded(path, *command, **options)
    assert result.stdout == bare.stdout
    assert len(result.stderr.splitlines()) == 1, str(result)
    return result.stderr


# Past 8 MiB, bulk data goes straight into its rows.
@pytest.mark.parametrize("size", [8, 14])
def test_max_size(scenario, size):
    capture = scenario("lifecycle", "noise", 24,
                       flags=["--max-size", f"{size}M"])
    assert "size limit" in capture.result.stderr.splitlines()[-1]
    assert capture.path.stat().st_size <= size * MIB
    assert capture.value("SELECT state FROM run") == "stopped"
    assert "identical" in capture.verdicts()
    assert_stopped(capture)


def test_max_size_as_a_variable(tmp_path):
    path = tmp_path / "run.db"
    run_noise_preloaded(path, env={"CLDIVERGE_MAX_SIZE": "4096K"})
    assert path.stat().st_size <= 4 * MIB
    assert_stopped(Capture(path))


def test_a_limit_on_the_size_of_files(tmp_path):
    # Passing it raises SIGXFSZ, which would kill the application.
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 * MIB, 8 * MIB))

    run_noise_preloaded(tmp_path / "run.db", preexec_fn=limit)
    assert_stopped(Capture(tmp_path / "run.db"))


def test_recording_stops_before_the_disk_is_full(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    on_small_disk = (harness.need_command("unshare"), "-rm", "sh", "-ec")
    mount = f"mount -t tmpfs -o size=16m none '{disk}'"
    if harness.run(*on_small_disk, mount, status=None).status != 0:
        pytest.skip("this user cannot mount a small tmpfs")
    command = program("lifecycle"), "noise", 24
    result = harness.run(
        *on_small_disk,
        f'{mount}; "$@"; echo room > disk/more; cp disk/run.db .', "sh",
        CLDIVERGE, "record", "-o", disk / "run.db", "--", *command,
        cwd=tmp_path)
    assert result.stdout == run_bare(*command).stdout
    assert "disk" in result.stderr.replace(str(disk), "")
    assert_stopped(Capture(tmp_path / "run.db"))


def test_an_output_that_cannot_be_made_leaves_the_application_alone(tmp_path):
    assert "missing" in run_noise_preloaded(tmp_path / "missing" / "run.db")
