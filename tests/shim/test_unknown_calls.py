"""Calls, handles, flags and properties that the shim does not know."""

import pytest

import harness
from recording import counting, digest, digests, only_on

ZEROS = digest(counting() * 0)


@pytest.fixture
def extended(scenario):
    """Records with the extensions of libacme.so, and replays without."""
    def record(*words, **options):
        env = {"LD_PRELOAD": harness.preload(harness.program("libacme.so"))}
        capture = scenario("extended", *words, env=env, **options)
        capture.env = None
        return capture
    return record


def doubts(capture, status=0):
    findings = harness.show(capture.path, status=status)["order"]["findings"]
    return [(finding["kind"], finding["certain"], finding["doubt"])
            for finding in findings]


def test_fetching_a_function_or_asking_a_question_is_no_alarm(extended):
    capture = extended("harmless")
    assert "fan 1200, local size 32" in capture.result.stdout
    capture.assert_faithful(2)
    assert harness.show(capture.path)["order"]["notes"] == []


def test_opencl_3_1_is_found_only_if_the_loader_has_it(scenario):
    # The fixture compares the answer with that of a bare run.
    scenario("extended", "ask-for-3.1").assert_replays(1)


def test_an_unknown_function_gets_all_its_arguments(extended):
    expected = 0
    for term in range(1, 18):
        expected = (expected * 31 + term) % 2**64
    capture = extended("many-arguments")
    assert capture.result.stdout.startswith(f"{expected}\n")
    capture.assert_replays(1)


@pytest.mark.parametrize("name, reason", [
    ("launch", "clEnqueueRunACME"),
    ("write", "clEnqueueClearACME"),
    ("setter", "clSetKernelArgACME"),
    ("exec-info", "clSetKernelExecInfo"),
    ("memory", "creation was not seen"),
    ("part-of-memory", "creation was not seen"),
    ("flag", "flag"),
    ("property", "property"),
    ("slices-with-gaps", "gaps between its slices"),
])
def test_only_the_launch_that_is_touched_is_skipped(extended, name, reason):
    capture = extended(name)
    touched, other = capture.replay(status=2)["launches"]
    assert (touched["verdict"], other["verdict"]) == ("skipped", "identical")
    assert reason in touched["reason"]
    report = harness.cldiverge("diff", capture.path, capture.path, "--json",
                               status=2).json
    assert report["verdict"] == "skipped"


@pytest.mark.parametrize("words, call, recovery, launches", [
    (["refused-launch"], "clEnqueueRunACME", "none", 1),
    (["refused-launch", "retry"], "clEnqueueRunACME", "recovered", 2),
    (["refused-setter"], "clSetKernelArgACME", "recovered", 2)])
def test_a_refused_call_is_named_and_touches_nothing(extended, words, call,
                                                     recovery, launches):
    capture = extended(*words)
    failed, = harness.show(capture.path)["failed_calls"]
    assert (failed["call"], failed["recovery"]) == (call, recovery)
    assert failed["arguments"]["kernel"] == "advance"
    capture.assert_replays(launches)


def test_a_launch_whose_event_ends_in_an_error_is_named(extended):
    last_line = extended("faulting-launch").result.stderr.splitlines()[-1]
    assert "of advance returned CL_OUT_OF_RESOURCES" in last_line
    assert "after launch 0: the command was accepted" in last_line


def test_memory_that_an_unknown_command_wrote_is_not_uninit(extended):
    report = harness.cldiverge("explain", extended("write").path, "--json",
                               status=(0, 2)).json
    assert report["findings"] == []


@pytest.mark.parametrize("words, verdicts", [
    (["changed-context"], ["identical", "skipped", "skipped"]),
    (["variable", "clEnqueueWriteGlobalVariableINTEL"],
     ["identical", "skipped"]),
    (["variable", "clEnqueueReadGlobalVariableINTEL"],
     ["identical", "skipped", "identical"])], ids=["context", "write", "read"])
def test_a_call_between_launches(extended, words, verdicts):
    assert extended(*words).verdicts() == verdicts


def test_an_unknown_command_may_wait_for_the_host(extended):
    assert extended("gated-launch").verdicts() == ["skipped", "identical"]


@pytest.mark.parametrize("name, first", [
    ("queue", digest(counting())), ("core-pointers", ZEROS),
    ("arm-svm", digest(counting())), ("unified-svm", digest(counting())),
    ("peer-copy", digest(counting()))],
    ids=["queue", "core", "arm-svm", "unified-svm", "peer-copy"])
def test_what_is_recorded_like_the_core(extended, name, first):
    capture = extended(name)
    assert capture.inputs()[0] == first
    assert capture.launches("state") == ["done"] * 2
    capture.assert_replays(2)


@pytest.mark.parametrize("flags", [[], ["--light"]], ids=str)
def test_a_write_that_bypasses_the_shim(scenario, flags):
    capture = scenario("extended", "write-past-the-shim", flags=flags)
    assert capture.inputs() == digests(counting(), counting() * 0)
    capture.assert_replays(2)


@pytest.mark.parametrize("way", ["event", "wait", "property", "semaphore"])
def test_unknown_order_makes_a_race_only_possible(extended, way):
    assert doubts(extended("ordered-by", way)) == [
        ("race", False, "unseen-wait")]


def test_a_query_excuses_no_race(extended):
    (kind, certain, _), = doubts(extended("ordered-by", "query"), status=1)
    assert (kind, certain) == ("race", True)


def test_the_event_of_external_memory_is_followed(extended):
    assert doubts(extended("ordered-by", "external")) == []


def test_an_unknown_call_may_have_awaited_a_read(extended):
    assert doubts(extended("read-then-wait")) == [
        ("never-awaited", False, "unseen-wait")]


def test_a_queue_is_checked_as_it_was_at_the_time(extended):
    order = harness.show(extended("switched-queue").path, status=1)["order"]
    finding, = order["findings"]
    assert (finding["certain"], finding["count"]) == (True, 1)
    assert finding["memory"] == 3


@only_on("intel")
def test_a_variable_that_the_host_sets(scenario):
    capture = scenario("extended", "host-sets-variable")
    assert capture.verdicts() == ["skipped", "identical"]
    assert "GlobalVariable" in capture.launches("reason")[0]
