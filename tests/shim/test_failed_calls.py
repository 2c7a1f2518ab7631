"""Calls that return errors are recorded and named, with no false alarms."""

import pathlib
import re

import pytest

import harness
from harness import cldiverge
from recording import Capture, on, only_on


def failed_calls(capture):
    return harness.show(capture.path, status=(0, 2))["failed_calls"]


def unrecovered(capture):
    return [call for call in failed_calls(capture)
            if call["recovery"] == "none"]


def last_line(capture):
    return capture.result.stderr.splitlines()[-1]


@on("oclgrind", "intel")
def test_a_refused_launch_is_named_with_the_limit(scenario):
    capture = scenario("errors", "large-group")
    allowed = capture.value("SELECT max_work_group FROM device")
    cause = f"{2 * allowed} items; the device allows {allowed}"
    call, = unrecovered(capture)
    assert call["call"] == "clEnqueueNDRangeKernel"
    assert call["kernel"] == "add"
    assert call["launches_before"] == 1
    assert call["cause"].startswith(cause)
    assert call["arguments"]["local_work_size"] == str(2 * allowed)
    assert cause in last_line(capture)
    assert cause in cldiverge("show", capture.path).stdout
    assert capture.value("SELECT cause FROM failed_calls "
                         "WHERE recovery = 'none'") == call["cause"]


@only_on("pocl")
@pytest.mark.parametrize("name, function, cause", [
    ("lost-step", "clEnqueueNDRangeKernel",
     "global size 100 is no multiple of local size 64"),
    ("required-group", "clEnqueueNDRangeKernel",
     r"local size 16; the kernel requires \{8, 1, 1\}"),
    ("unset-argument", "clEnqueueNDRangeKernel",
     r"argument 1 \(n\) is not set"),
    ("argument-size", "clSetKernelArg",
     "8 bytes do not fit argument 1, uint n"),
    ("long-write", "clEnqueueWriteBuffer",
     "1024 bytes at offset 4; the buffer has 1024"),
    ("long-read", "clEnqueueReadBuffer",
     "2048 bytes at offset 0; the buffer has 1024"),
    ("null-buffer", "clCreateBuffer",
     r"\d+ bytes; the device allows \d+ in one allocation"),
    ("null-buffer-undescribed", "clCreateBuffer", ".* in one allocation"),
])
def test_lost_work_is_named_with_its_cause(scenario, runtime, name, function,
                                           cause):
    capture = scenario("errors", name)
    call, = unrecovered(capture)
    assert call["call"] == function
    assert re.fullmatch(cause, call["cause"])
    assert call["text"] in last_line(capture)


def test_the_first_failure_of_a_chain_leads(scenario):
    capture = scenario("errors", "bad-build")
    calls = unrecovered(capture)
    assert [call["call"] for call in calls] == [
        "clBuildProgram", "clCreateKernel", "clSetKernelArg"]
    assert calls[0]["arguments"]["options"] == '"-DSIZE=4"'
    assert re.search("clBuildProgram.*nowhere.*2 more", last_line(capture))


@on("intel")
@pytest.mark.parametrize("name, recovery", [
    ("bad-build-with-callback", "none"),
    ("second-build-with-callback", "recovered")])
def test_a_build_with_a_callback_fails_once(scenario, name, recovery):
    call, = failed_calls(scenario("errors", name))
    assert (call["call"], call["count"]) == ("clBuildProgram", 1)
    assert "nowhere" in call["cause"]
    assert call["recovery"] == recovery


def test_a_launch_that_the_application_cancels_is_no_error(scenario):
    capture = scenario("errors", "cancelled-launch")
    assert capture.launches("state") == ["done", "failed"]
    # NVIDIA's clFinish returns an error of its own afterwards.
    assert {call["call"] for call in failed_calls(capture)} <= {"clFinish"}


def test_a_capture_without_launches_says_why(scenario, tmp_path):
    path = scenario("errors", "no-launch").path
    for words in (["show"], ["replay"], ["diff", path], ["explain"],
                  ["report", "-o", tmp_path / "page.html"]):
        result = cldiverge(*words, path, status=2)
        assert "nowhere" in result.stdout + result.stderr, words


@on("oclgrind", "intel")
@pytest.mark.parametrize("name, recovery", [
    ("smaller-group", "recovered"), ("tuning", "recovered"),
    ("probes", "recovered"), ("questions", "needless")])
def test_a_harmless_failure_is_recorded_but_no_alarm(scenario, name, recovery):
    capture = scenario("errors", name)
    calls = failed_calls(capture)
    assert {call["recovery"] for call in calls} == {recovery}
    assert "returned" not in capture.result.stderr
    assert "Errors" not in cldiverge("show", capture.path).stdout
    listed = cldiverge("show", capture.path, "--all").stdout
    assert all(call["text"] in listed for call in calls)


COPY = "if (i < n) out[i] = in[i];"
PARAMETERS = "global uint *in, global uint *out, uint n"


def record_successor(scenario, first, second, parameters=PARAMETERS,
                     options="-w"):
    return scenario("errors", "successor", env={
        "FIRST": first, "SECOND": second, "PARAMETERS": parameters,
        "OPTIONS": options})


@only_on("pocl")
@pytest.mark.parametrize("first, second, recovery", [
    (COPY, "out[i] = in[i];", "recovered"),
    (COPY, "if (i >= n) return; out[i] = in[i];", "recovered"),
    ("vstore2((uint2)in[i], i, out);", COPY, "recovered"),
    ("vstore2((uint2)7, i, in);", COPY, "none"),
    (COPY, "out[i] = out[i] * 2;", "none"),
    (COPY, "out[i] += in[i];", "none"),
    (COPY, "in[i] = out[i];", "none"),
    ("vstore2(vload2(i, out), i, in);", COPY, "uncertain"),
    (COPY, "if (i == 0) out[i] = in[i];", "uncertain"),
    (COPY, "uint j = i; if ((i < n) && (j < n)) out[j] = in[i];", "recovered"),
    (COPY, "uint v = in[i]; if (v < n) out[i] = v;", "uncertain"),
    (COPY, "if (i & n) out[i] = in[i];", "uncertain"),
    (COPY, "if (i < n) return; out[i] = in[i];", "uncertain"),
    (COPY, "out[get_group_id(0)] = in[i];", "uncertain"),
    (COPY, "out[i / 2 * 2] = in[i / 2];", "uncertain"),
    (COPY, "out[i] = 0; out[i] += in[i];", "uncertain"),
    ("in[i]++; out[i] = in[i];", COPY, "uncertain"),
    ("out[i] += in[i];", "out[i] *= in[i];", "uncertain")])
def test_a_fallback_is_told_from_a_next_stage(scenario, first, second,
                                              recovery):
    capture = record_successor(scenario, first, second)
    call, = failed_calls(capture)
    assert call["recovery"] == recovery
    assert ("may be a fallback" in call["text"]) == (recovery == "uncertain")
    is_named = recovery != "recovered"
    assert (call["text"] in last_line(capture)) == is_named
    assert ("Errors" in cldiverge("show", capture.path).stdout) == is_named


@only_on("pocl")
@pytest.mark.parametrize("first, changes", [
    (COPY, {"parameters": "\n#if 0\nconstant int *unused,\n#endif\n"
            + PARAMETERS}),
    (COPY, {"parameters": PARAMETERS.replace(
        "out", "out __attribute__((unused))")}),
    ("\n#define SET =\nout[i] SET in[i];", {}),
    ("RESULT[i] = in[i];", {"options": "-w -DRESULT=out"})],
    ids=["if", "attribute", "operator", "option"])
def test_a_hidden_store_is_still_lost_work(scenario, first, changes):
    capture = record_successor(scenario, first, "out[i] *= 2;", **changes)
    call, = failed_calls(capture)
    assert call["recovery"] in ("none", "uncertain")


def test_the_shims_own_calls_are_not_the_applications(scenario):
    assert failed_calls(scenario("errors", "none")) == []


def test_a_failure_survives_the_crash_that_follows(tmp_path):
    result = harness.run_recorded(tmp_path / "run.db",
                                  harness.program("errors"), "crash",
                                  status=None)
    assert "the device allows" in result.stderr.splitlines()[-1]


def test_repeats_are_counted_in_few_records(scenario):
    capture = scenario("errors", "many")
    calls = unrecovered(capture)
    assert sum(call["count"] for call in calls) == 3000
    assert len(calls) < 100
    cldiverge("check", capture.path)


def loader_has_layers():
    libraries = harness.run("ldd", harness.program("errors")).stdout
    loader = re.search(r"libOpenCL\S* => (\S+)", libraries)[1]
    return b"OPENCL_LAYERS" in pathlib.Path(loader).read_bytes()


@pytest.mark.parametrize("variable", ["LD_PRELOAD", "OPENCL_LAYERS"])
def test_each_way_in_sees_a_failed_query_once(tmp_path, variable):
    if variable == "OPENCL_LAYERS" and not loader_has_layers():
        pytest.skip("the loader has no layers")
    capture = Capture(tmp_path / "run.db")
    library = (harness.preload(harness.SHIM) if variable == "LD_PRELOAD"
               else harness.SHIM)
    harness.run(harness.program("errors"), "questions",
                env={variable: library, "CLDIVERGE_OUTPUT": capture.path})
    query = failed_calls(capture)[0]
    assert (query["call"], query["count"]) == ("clGetDeviceInfo", 1)
    assert query["arguments"]["param_name"] == "0x7777"


def test_a_selection_keeps_every_failure(scenario):
    capture = scenario("errors", "long-write", flags=["--launches", "0"])
    assert len(unrecovered(capture)) == 1


@pytest.fixture(scope="module")
def runs():
    folder = harness.new_folder()
    return {name: harness.record(folder / f"{name}.db",
                                 harness.program("errors"), name)
            for name in ("none", "large-group")}


def test_runs_are_not_the_same_if_one_lost_a_launch(runs):
    good, bad = runs["none"], runs["large-group"]
    text = cldiverge("diff", good, bad, status=2).stdout
    assert re.search("Errors B .*the device allows", text)
    files = cldiverge("diff", bad, good, "--json", status=2).json["files"]
    assert [len(file["failed_calls"]) for file in files] == [1, 0]
    assert "the device allows" in cldiverge("diff", bad, bad).stdout


@pytest.mark.parametrize("command", ["replay", "explain"])
def test_other_commands_name_a_lost_launch(runs, command):
    result = cldiverge(command, runs["large-group"],
                       status=1 if command == "explain" else 0)
    assert "the device allows" in result.stdout + result.stderr
