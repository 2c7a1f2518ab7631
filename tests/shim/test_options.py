"""The options of `record`, their variables, and what a capture gives away."""

import socket
import stat

import pytest

import harness
from harness import assert_trouble, program
from recording import Capture, advanced, counting, digest


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.db"


def plain(launches):
    return program("lifecycle"), "plain", launches


def test_only_the_owner_can_read_a_capture(path):
    harness.record(path, *plain(1), umask=0)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_only_variables_that_bear_on_opencl_are_kept(path):
    harness.record(path, *plain(1), env={
        "POCL_WORK_GROUP_METHOD": "loops",
        "DIARY": "private-thoughts", "POCL_TOKEN": "private-token"})
    kept = dict(Capture(path).rows("SELECT name, value FROM variable"))
    assert kept["POCL_WORK_GROUP_METHOD"] == "loops"
    assert not {"DIARY", "HOME", "PATH"} & set(kept)
    assert b"private-" not in path.read_bytes()


def test_the_default_name(tmp_path):
    harness.cldiverge("record", "--", *plain(1), cwd=tmp_path)
    assert Capture(tmp_path / "run.db").launches() == [0]


def test_an_existing_file_stops_record_before_the_command(path):
    path.write_text("precious")
    result = harness.run_recorded(path, *plain(1), status=2)
    assert_trouble(result, path, "--force")
    assert result.stdout == ""
    assert path.read_text() == "precious"


def test_plain_preloading_overwrites_nothing(path):
    path.write_text("precious")
    assert "advanced" in harness.run_preloaded(path, *plain(1)).stdout
    assert path.read_text() == "precious"


def test_force_replaces_a_whole_earlier_run(tmp_path, path):
    def run_twice(first, second, **options):
        harness.record(path, "sh", "-ec", f'"$0" plain {first}; "$0" plain '
                       f"{second}", program("lifecycle"), **options)

    run_twice(1, 2)
    path.chmod(0o644)
    run_twice(3, 4, flags=["--force"])
    assert {file.name: len(Capture(file).launches())
            for file in tmp_path.iterdir()} == {"run.db": 3, "run.2.db": 4}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_force_and_sync_as_variables(path):
    harness.record(path, *plain(1))
    harness.run_preloaded(path, *plain(2), env={"CLDIVERGE_FORCE": 1,
                                                "CLDIVERGE_SYNC": 1})
    assert Capture(path).value("SELECT sync FROM run") == 1
    Capture(path).assert_replays(2)


@pytest.mark.parametrize("run", [harness.run_recorded, harness.run_preloaded])
def test_placeholders_in_the_name(tmp_path, run):
    run(tmp_path / "%h-%r-%p.db", *plain(1), env={"OMPI_COMM_WORLD_RANK": 5})
    path, = tmp_path.iterdir()
    (pid, rank), = Capture(path).rows("SELECT pid, rank FROM run")
    assert rank == 5
    assert path.name == f"{socket.gethostname()}-5-{pid}.db"


@pytest.mark.parametrize("selection, kept", [
    ({"launches": "1,4-6"}, [1, 4, 5, 6]),
    ({"kernel": "re*"}, [1, 3, 5, 7]),
    ({"kernel": "advance", "launches": "2-5"}, [2, 4]),
], ids=["launches", "kernel", "both"])
@pytest.mark.parametrize("way", ["options", "variables"])
def test_selected_launches_keep_their_numbers(path, selection, kept, way):
    command = program("lifecycle"), "two-kernels"
    if way == "options":
        harness.record(path, *command, flags=[
            f"--{name}={value}" for name, value in selection.items()])
    else:
        harness.run_preloaded(path, *command, env={
            f"CLDIVERGE_{name.upper()}": value
            for name, value in selection.items()})

    values = [counting()]
    for _ in range(4):
        values += [advanced(values[-1]), advanced(values[-1]) - 3]
    capture = Capture(path)
    assert capture.inputs() == [digest(values[number]) for number in kept]
    assert capture.value("SELECT launches_made FROM run") == 8
    report = capture.replay()
    harness.assert_identical(report)
    assert [launch["launch"] for launch in report["launches"]] == kept


def test_a_selection_that_matches_nothing_is_no_pass(path):
    result = harness.run_recorded(path, *plain(2), status=2,
                                  flags=["--kernel", "absent"])
    assert "launch" in result.stderr


@pytest.mark.parametrize("env, seen", [
    ({}, "1 0\n"), ({"CLDIVERGE_KEEP_CACHES": 1}, "\n")], ids=["off", "kept"])
def test_known_caches_are_switched_off(path, env, seen):
    result = harness.run_recorded(
        path, "sh", "-c", 'echo $PYOPENCL_NO_CACHE $OPENCV_OPENCL_CACHE_ENABLE'
        '; "$0" plain 1 > /dev/null', program("lifecycle"), env=env)
    assert result.stdout == seen


def test_a_command_without_opencl_is_no_pass(tmp_path, path):
    result = harness.run_recorded(path, "echo", "hello", status=2)
    assert result.stdout == "hello\n"
    assert "no OpenCL" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_command_that_fails_before_opencl_keeps_its_status(path):
    result = harness.run_recorded(path, "sh", "-c", "exit 5", status=5)
    assert "no OpenCL" in result.stderr


def test_standard_input_reaches_the_command(path):
    with open(__file__) as text:
        result = harness.run_recorded(
            path, "sh", "-c", 'head -1; "$0" plain 1', program("lifecycle"),
            stdin=text)
    assert __doc__ in result.stdout


@pytest.mark.parametrize("words, named", [
    ([], "command"),
    (["--", "no-such-command"], "no-such-command"),
    (["-o", "missing/run.db", "--", "echo", "ran"], "missing"),
    (["--max-size", "lots", "--", "echo", "ran"], "lots"),
    (["--launches", "5-2", "--", "echo", "ran"], "5-2"),
    (["--bogus", "--", "echo", "ran"], "--bogus"),
])
def test_bad_input(tmp_path, words, named):
    result = harness.cldiverge("record", *words, status=2, cwd=tmp_path)
    assert_trouble(result, named)
    assert result.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_a_bad_variable_leaves_the_application_alone(path):
    result = harness.run_preloaded(path, *plain(1),
                                   env={"CLDIVERGE_MAX_SIZE": "lots"})
    assert "advanced" in result.stdout
    assert len(result.stderr.splitlines()) == 1
    assert "lots" in result.stderr
