"""How the shim gets into a process, and how processes begin and end."""

import ctypes
import re
import subprocess

import pytest

import harness
from harness import SHIM, program
from recording import Capture, everywhere, on, only_on, run_bare

WAY_SYMBOLS = 1
WAY_LAYER = 2


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_file())


def without_capture_list(command):
    """Shell text for a process that cannot open the list of captures, like
    another user's."""
    path = "$CLDIVERGE_CAPTURE_LIST"
    return (f'mv "{path}" "{path}.hidden"; '
            f'{command}; mv "{path}.hidden" "{path}"')


WRITES = '"$0" plain 1'
CANNOT_WRITE = f"CLDIVERGE_OUTPUT=/dev/null/run.db {WRITES}"


@pytest.mark.parametrize("script, status", [
    (f"{WRITES}; {CANNOT_WRITE}", 2),
    (f"{WRITES}; {without_capture_list(CANNOT_WRITE)}", 2),
    (without_capture_list(f"{CANNOT_WRITE}; {WRITES}"), 2),
    (without_capture_list(WRITES), 0),
    (f"{WRITES}; CLDIVERGE_MAX_SIZE=large {WRITES}", 2)],
    ids=["same-user", "other-user", "only-others", "other-user-writes",
         "bad-setting"])
def test_a_process_without_a_capture_is_missed(tmp_path, script, status):
    path = tmp_path / "run.db"
    result = harness.run_recorded(path, "sh", "-c", script,
                                  program("lifecycle"))
    assert "recorded 1 launch" in result.stderr
    assert ("could not write a capture" in result.stderr) == bool(status)
    harness.cldiverge("replay", path, status=status)
    harness.cldiverge("diff", path, path, status=status)


def obey_permissions():
    """Makes a child of root as subject to a file's mode as any user."""
    capbset_drop, dac_override, dac_read_search = 24, 1, 2
    for capability in (dac_override, dac_read_search):
        ctypes.CDLL(None).prctl(capbset_drop, ctypes.c_ulong(capability))


def test_a_capture_that_cannot_be_read_is_missed(tmp_path):
    path, second = tmp_path / "run.db", tmp_path / "run.2.db"
    script = f'{WRITES}; {without_capture_list(WRITES)}; chmod 0 "$1"'
    harness.run_recorded(path, "sh", "-c", script, program("lifecycle"),
                         second, preexec_fn=obey_permissions)
    if not harness.run("test", "-r", second, status=None,
                       preexec_fn=obey_permissions).status:
        pytest.skip("root cannot give up reading every file here")
    result = harness.cldiverge("replay", path, status=2,
                               preexec_fn=obey_permissions)
    assert "run.2.db: Permission denied" in result.stdout + result.stderr


@everywhere
def test_a_linked_application(scenario, tmp_path):
    capture = scenario("lifecycle", "plain", 3)
    capture.assert_faithful(3)
    assert capture.complete()
    assert names_in(tmp_path) == ["run.db"]


@on("oclgrind")
def test_plain_preloading(tmp_path, runtime):
    command = program("lifecycle"), "plain", 3
    result = harness.run_preloaded(tmp_path / "run.db", *command, on=runtime)
    assert result.stdout == run_bare(*command, on=runtime).stdout
    assert names_in(tmp_path) == ["run.db"]
    capture = Capture(tmp_path / "run.db", runtime)
    capture.assert_faithful(3)
    assert capture.value("SELECT ways FROM run") & WAY_SYMBOLS


def test_a_module_that_is_loaded_locally(scenario):
    scenario("module_host", program("libmodule.so")).assert_replays(2)


def test_a_local_module_with_plain_preloading(tmp_path):
    harness.run_preloaded(tmp_path / "run.db", program("module_host"),
                          program("libmodule.so"))
    Capture(tmp_path / "run.db").assert_replays(2)


@on("oclgrind", "intel")
@pytest.mark.parametrize("library", ["libOpenCL.so.1", "libOpenCL.so"])
def test_dlopen_and_dlsym(scenario, library):
    capture = scenario("dlopened", library)
    assert capture.result.stdout == "42\n"
    capture.assert_replays(1)


@pytest.mark.parametrize("library", ["libOpenCL.so.1", "libOpenCL.so"])
def test_dlopen_of_a_loader_without_layers(scenario, tmp_path, library):
    folder = tmp_path / "lib"
    folder.mkdir()
    for name in "libOpenCL.so.1", "libOpenCL.so":
        (folder / name).symlink_to(program("libplain_loader.so"))
    capture = scenario("dlopened", library, env={
        "LD_LIBRARY_PATH": folder,
        "PLAIN_LOADER_RUNTIME": harness.runtime().library})
    assert not capture.value("SELECT ways FROM run") & WAY_LAYER
    Capture(capture.path).assert_faithful(1)


def test_under_the_oclgrind_launcher(tmp_path):
    # Its clEnqueueTask calls clEnqueueNDRangeKernel, and finds the shim's.
    harness.run(harness.need_command("oclgrind"), "sh", "-c",
                f'LD_PRELOAD={harness.preload(SHIM)}:$LD_PRELOAD exec "$@"',
                "sh", program("buffers"), "geometry",
                env={"CLDIVERGE_OUTPUT": tmp_path / "run.db"})
    Capture(tmp_path / "run.db", "oclgrind").assert_replays(4)


def test_the_users_own_preloads_stay(tmp_path):
    own = program("libmodule.so")
    result = harness.run_recorded(
        tmp_path / "run.db", "sh", "-c", 'echo "$LD_PRELOAD"; "$0" plain 1',
        program("lifecycle"), env={"LD_PRELOAD": harness.preload(own)})
    assert str(own) in re.split("[: \n]", result.stdout)


def test_an_application_with_sqlite_and_zstd(scenario):
    capture = scenario("own_storage")
    assert capture.result.stdout.count("config: 0\nin use by others: 0") == 3
    capture.assert_faithful(3)


def test_the_shim_exports_only_opencl():
    table = harness.run(harness.need_command("nm"), "-D", "--defined-only",
                        SHIM).stdout
    names = {line.split()[-1].split("@")[0] for line in table.splitlines()
             if line.split()[1] != "A"}
    assert {"clEnqueueNDRangeKernel", "clInitLayer"} <= names
    assert [name for name in names if not re.match("cl[A-Z]", name)] == []


def test_the_shim_brings_no_libraries_that_could_clash():
    dynamic = harness.run(harness.need_command("readelf"), "-d", SHIM).stdout
    needed = re.findall(r"NEEDED.*\[lib(.*?)\.so", dynamic)
    assert "c" in needed
    assert not {"OpenCL", "stdc++", "sqlite3", "zstd", "clang"} & set(needed)


def test_the_shim_sleeps_in_a_process_without_opencl(tmp_path):
    look = "ls", "/proc/self/fd"
    assert (harness.run_preloaded(tmp_path / "run.db", *look).stdout ==
            harness.run(*look).stdout)
    status = harness.run_preloaded(tmp_path / "run.db", "cat",
                                   "/proc/self/status").stdout
    assert "Threads:\t1\n" in status
    assert names_in(tmp_path) == []


def test_each_process_gets_a_file(tmp_path):
    harness.record(tmp_path / "run.db", "sh", "-ec",
                   '"$0" plain 1; ls; "$0" plain 2; "$0" plain 3',
                   program("lifecycle"))
    for launches, name in enumerate(["run.1.db", "run.2.db", "run.3.db"], 1):
        Capture(tmp_path / name).assert_replays(launches)
    assert len(names_in(tmp_path)) == 3


def test_simultaneous_processes_share_no_file(tmp_path):
    harness.record(tmp_path / "run.db", "sh", "-c",
                   'for n in 1 2 3 4; do "$0" plain $n & done; wait',
                   program("lifecycle"))
    assert sorted(len(Capture(path).launches())
                  for path in tmp_path.iterdir()) == [1, 2, 3, 4]


def test_a_relative_name_survives_a_change_of_directory(tmp_path):
    harness.run_recorded("run.db", "sh", "-c", 'cd /; "$0" plain 1',
                         program("lifecycle"), cwd=tmp_path)
    assert Capture(tmp_path / "run.db").launches() == [0]


@only_on("oclgrind")
def test_an_application_that_clears_its_environment(tmp_path, runtime):
    harness.run_recorded("mine.db", program("detaching"), "clearenv",
                         program("libmodule.so"), flags=["--sync"],
                         cwd=tmp_path, on=runtime)
    assert names_in(tmp_path) == ["mine.db"]
    capture = Capture(tmp_path / "mine.db", runtime)
    assert capture.value("SELECT sync FROM run") == 1
    capture.assert_replays(1)


@pytest.mark.parametrize("way", ["record", "preload"])
def test_a_daemon_that_outlives_the_command(tmp_path, way):
    command = program("detaching"), "daemon", program("libmodule.so")
    env = {"LD_PRELOAD": harness.preload(SHIM)}
    if way == "record":
        command, env = (harness.CLDIVERGE, "record", "--", *command), {}
    with harness.start(*command, env=env, cwd=tmp_path, on="oclgrind",
                       stdin=subprocess.PIPE) as process:
        assert process.wait(harness.TIME_LIMIT) == 0
        _, errors = process.communicate("go", harness.TIME_LIMIT)
    assert ("still recorded" in errors) == (way == "record")
    Capture(tmp_path / "run.db", "oclgrind").assert_replays(1)


@everywhere
def test_a_forked_child_that_only_exits(scenario, tmp_path):
    capture = scenario("lifecycle", "fork-idle")
    assert names_in(tmp_path) == ["run.db"]
    assert capture.complete()
    capture.assert_replays(2)


# Most runtimes hang in a child that was forked and did not exec.
@only_on("oclgrind")
def test_a_forked_child_gets_its_own_capture(scenario, tmp_path, runtime):
    scenario("lifecycle", "fork-working").assert_replays(2 + 3)
    Capture(tmp_path / "run.2.db", runtime).assert_replays(3)


@pytest.mark.parametrize("layer", [None, "libgreeting_layer.so"])
def test_the_child_of_an_opencl_process(scenario, tmp_path, layer):
    # ocl-icd cuts OPENCL_LAYERS at its first colon, in the environment itself.
    parent = scenario("lifecycle", "fork-exec", program("dlopened"),
                      "libOpenCL.so.1",
                      env={"OPENCL_LAYERS": layer and program(layer)})
    assert parent.launches() == [0, 1]
    Capture(tmp_path / "run.2.db").assert_replays(1)


@only_on("oclgrind")
def test_a_child_that_uses_its_parents_objects(scenario, tmp_path, runtime):
    parent = scenario("lifecycle", "fork-inheriting")
    assert parent.complete()
    Capture(tmp_path / "run.1.db", runtime).assert_replays(2)
    verdicts = Capture(tmp_path / "run.2.db", runtime).verdicts()
    assert verdicts in (["identical"] * 3, ["skipped"] * 3)


@everywhere
@pytest.mark.parametrize("name", ["pending", "pending-gated"])
def test_exit_with_a_launch_pending(tmp_path, runtime, name):
    # With no cache the runtime is still compiling when the process exits,
    # which can crash it even when nothing is being recorded.
    path = harness.record(tmp_path / "run.db", program("lifecycle"), name,
                          on=runtime, env={"XDG_CACHE_HOME": tmp_path})
    capture = Capture(path, runtime)
    assert capture.complete()
    capture.assert_replays(1)


@on("intel")
@pytest.mark.parametrize("name, launches", [("exit-from-thread", 3),
                                            ("launch-at-exit", 4)])
def test_unusual_exits(scenario, name, launches):
    capture = scenario("lifecycle", name)
    assert capture.complete()
    capture.assert_replays(launches)


# The other runtimes have threads of their own, which never end.
@only_on("oclgrind")
def test_the_process_ends_with_the_applications_last_thread(scenario):
    capture = scenario("lifecycle", "main-thread-exits")
    assert capture.result.stdout.endswith("outlived main\n")
    assert capture.complete()
    capture.assert_replays(3)


# ASan cannot tell that a cancelled thread's stack is free.
@pytest.mark.unsanitized
@only_on("pocl")
def test_threads_are_cancelled_while_they_launch(scenario):
    capture = scenario("lifecycle", "cancelled-threads")
    assert capture.complete()
    assert set(capture.launches("state")) == {"done"}


@pytest.mark.parametrize("inside", [True, False], ids=["inside", "outside"])
def test_the_oclgrind_launcher_on_either_side(tmp_path, inside):
    oclgrind = harness.need_command("oclgrind")
    command = program("lifecycle"), "plain", 3
    path = tmp_path / "run.db"
    record = harness.CLDIVERGE, "record", "-o", path, "--"
    wrappers = (*record, oclgrind) if inside else (oclgrind, *record)

    result = harness.run(*wrappers, *command)

    assert result.stdout == harness.run(oclgrind, *command).stdout
    capture = Capture(path, "oclgrind")
    assert capture.column("SELECT platform FROM device") == ["Oclgrind"]
    capture.assert_replays(3)


def test_a_process_without_launches_does_not_spoil_the_replay(tmp_path):
    idle, busy = (
        harness.record(tmp_path / f"{count}.db", program("lifecycle"),
                       "plain", count) for count in (0, 2))

    harness.assert_identical(harness.replay(idle, busy), 2)
    harness.assert_trouble(
        harness.cldiverge("replay", idle, busy, "--launches", 7, status=2),
        "matches no launch")


def test_a_launch_from_a_librarys_destructor(tmp_path):
    result = harness.run(harness.need_command("true"), env={
        "LD_PRELOAD": harness.preload(SHIM, program("liblate.so")),
        "CLDIVERGE_OUTPUT": tmp_path / "run.db"})
    assert len(result.stdout.splitlines()) == 2
    Capture(tmp_path / "run.db").assert_faithful(2)


@only_on("pocl")
def test_an_application_built_with_a_sanitizer(tmp_path, runtime):
    application = tmp_path / "kahan"
    harness.run(harness.need_command("cc"), "-fsanitize=address", "-o",
                application, harness.SOURCE / "docs/examples/kahan.c",
                "-lOpenCL", "-lm")
    harness.run_recorded(tmp_path / "run.db", application, on=runtime,
                         env={"ASAN_OPTIONS": "detect_leaks=0"})
    Capture(tmp_path / "run.db", runtime).assert_replays(2)
