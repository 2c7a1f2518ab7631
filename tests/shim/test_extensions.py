"""Command buffers, and the features that only pass through."""

import harness
from recording import (COMMAND_BUFFER, advanced, counting, digest, digests,
                       on, only_on)

with_command_buffers = on("intel", "pocl7")


@with_command_buffers
def test_each_submission_makes_launches(scenario):
    capture = scenario("command_buffer", "repeated")
    capture.assert_faithful(4)
    assert capture.inputs() == [
        digest(advanced(counting(), times)) for times in range(4)]
    assert all(marks & COMMAND_BUFFER for marks in capture.launches("marks"))


@with_command_buffers
def test_a_gated_submission(scenario):
    scenario("command_buffer", "gated").assert_faithful(2)


# PoCL 7 calls it a marker, against the specification; the shim does not.
@on("intel")
def test_the_event_of_a_submission(scenario):
    assert scenario("command_buffer", "event-type").launches() == [0, 1]


def test_commands_that_never_run_are_no_launches(scenario):
    capture = scenario("command_buffer", "never-submitted")
    assert capture.inputs() == [digest(counting())]
    capture.assert_replays(1)


@with_command_buffers
def test_transfers_inside_a_command_buffer(scenario):
    capture = scenario("command_buffer", "with-transfers")
    between = advanced(counting())
    between[10:26] = counting(1000, 16)
    between[32:48] = 7
    assert capture.inputs() == digests(counting(), between)
    capture.assert_replays(2)


@only_on("intel", "pocl7")
def test_a_command_keeps_its_arguments(scenario):
    capture = scenario("command_buffer", "changed-arguments")
    assert capture.inputs() == digests(
        counting(), counting(1000), counting(2000))
    capture.assert_replays(3)


@only_on("intel")
def test_launches_with_pipes_are_skipped(scenario):
    capture = scenario("unsupported", "pipes")
    assert capture.verdicts() == ["skipped", "skipped", "identical"]
    assert all("pipe" in reason for reason in capture.launches("reason")[:2])


@only_on("intel")
def test_a_launch_that_enqueues_is_skipped(scenario):
    capture = scenario("unsupported", "device-enqueue")
    parent, plain = capture.replay(status=2)["launches"]
    assert (parent["verdict"], plain["verdict"]) == ("skipped", "identical")
    assert "enqueue" in str(parent)


def test_a_launch_on_graphics_memory_is_skipped(scenario):
    sharing = harness.preload(harness.program("libgraphics.so"))
    capture = scenario("unsupported", "graphics", env={"LD_PRELOAD": sharing})
    shared, own = capture.replay(status=2, env=None)["launches"]
    assert (shared["verdict"], own["verdict"]) == ("skipped", "identical")
    assert "graphics" in shared["reason"]
