"""Queues, threads, user events and callbacks.

A recorder can deadlock an application, or snapshot memory at the wrong
moment. Each scenario sets one such trap.
"""

import pytest

from recording import (DEFERRED, advanced, counting, digest, digests,
                       everywhere, on, only_on)

# Oclgrind runs commands inside the calls that wait, and on one thread only.
threaded = on("intel", "pocl7")
gated_or_not = pytest.mark.parametrize("gated", [[], ["gated"]],
                                       ids=["free", "gated"])


def chain(launches, first=0):
    return [digest(advanced(counting(first), times + 1))
            for times in range(launches)]


# Oclgrind ignores the barrier.
@threaded
def test_an_out_of_order_queue(scenario):
    capture = scenario("queues", "out-of-order")
    assert capture.outputs() == chain(2) + chain(4)
    capture.assert_replays(6)
    assert capture.column(
        "SELECT awaited.kind FROM wait "
        "JOIN command AS waiting ON waiting.id = owner "
        "JOIN command AS awaited ON awaited.id = wait.command "
        "WHERE waiting.launch >= 0 ORDER BY owner") == [
            "write", "launch", "write", "launch", "marker"]


@on("oclgrind")
def test_a_chain_across_two_queues(scenario):
    capture = scenario("queues", "alternating")
    assert capture.outputs() == chain(6)
    first, second = capture.launches("queue")[:2]
    assert first != second
    assert capture.launches("queue") == [first, second] * 3


@threaded
@gated_or_not
@pytest.mark.parametrize("name", ["overwritten-out-of-order",
                                  "overwritten-from-another-queue"])
def test_a_result_that_is_overwritten_at_once(scenario, name, gated):
    capture = scenario("queues", name, *gated)
    assert len(set(capture.inputs())) == len(set(capture.outputs())) == 1
    assert capture.inputs() != capture.outputs()
    capture.assert_replays(20)


@threaded
def test_eight_threads_on_four_queues(scenario):
    capture = scenario("queues", "threads")
    # The main thread makes one launch before it starts the others.
    capture.assert_faithful(161)
    assert len(set(capture.launches("thread")[1:])) == 8
    assert len(set(capture.launches("queue"))) == 4
    assert set(capture.outputs()) == {
        output for thread in range(8)
        for output in chain(20 + (thread == 0), 1000 * thread)}


@threaded
def test_two_threads_write_the_halves_of_a_buffer(scenario):
    scenario("queues", "halves").assert_faithful(41)


@on("oclgrind")
def test_two_contexts(scenario):
    capture = scenario("queues", "contexts")
    capture.assert_faithful(4)
    assert capture.value("SELECT count(DISTINCT context) FROM memory") == 2


@pytest.mark.parametrize("runtime, name", [("pocl", "two-devices"),
                                           ("intel", "sub-devices")])
def test_two_devices_share_a_program(scenario, name):
    capture = scenario("queues", name,
                       env={"POCL_DEVICES": "pthread pthread"})
    assert capture.outputs() == chain(4)
    assert capture.value("SELECT count(DISTINCT device) FROM queue "
                         "JOIN command ON command.queue = queue.id "
                         "JOIN kernel ON kernel.id = command.kernel") == 2
    capture.assert_replays(4)


@on("intel")
def test_a_queue_released_with_work_in_it(scenario):
    scenario("queues", "released-queue").assert_replays(1)


@everywhere
def test_launches_behind_a_user_event(scenario):
    capture = scenario("user_events", "launches")
    capture.assert_faithful(3)
    assert capture.outputs() == chain(3)
    assert all(marks & DEFERRED for marks in capture.launches("marks"))
    assert capture.column("SELECT kind FROM command WHERE kind LIKE '%event' "
                          "ORDER BY id") == ["user-event", "set-event"]


@everywhere
def test_transfers_behind_a_user_event(scenario):
    capture = scenario("user_events", "transfers")
    assert capture.inputs() == [digest(counting(1000))]
    assert capture.accesses("after_digest", "read") == chain(1, 1000) * 2
    capture.assert_replays(1)


@on("oclgrind", "intel")
@pytest.mark.parametrize("name, outputs", [
    ("map", chain(1) + chain(1, 1000)),
    ("through-marker", chain(1)),
    ("through-barrier", chain(1)),
    ("two-gates", chain(2)),
    ("released-objects", chain(1, 1000)),
], ids=lambda value: value if isinstance(value, str) else "")
def test_other_ways_of_being_held_back(scenario, name, outputs):
    capture = scenario("user_events", name)
    assert capture.outputs() == outputs
    capture.assert_replays(len(outputs))


@threaded
@pytest.mark.parametrize("name", ["overtaken", "overtaken-out-of-order"])
def test_a_later_launch_runs_first(scenario, name):
    capture = scenario("user_events", name)
    half = counting()
    half[:128] = advanced(half[:128])
    assert capture.inputs() == digests(half, counting())
    capture.assert_replays(2)


@threaded
def test_another_thread_sets_the_event(scenario):
    scenario("user_events", "other-thread").assert_replays(1)


@everywhere
def test_a_launch_whose_user_event_fails(scenario):
    capture = scenario("user_events", "failing")
    cancelled, plain = capture.verdicts()
    assert cancelled in ("skipped", "failed")
    assert plain == "identical"


@everywhere
def test_a_user_event_that_is_never_set(scenario):
    capture = scenario("user_events", "never-set")
    assert capture.verdicts() == ["identical", "skipped"]


def test_more_data_held_back_than_can_be_staged(scenario):
    capture = scenario("user_events", "much-data")
    verdicts = capture.verdicts()
    assert len(verdicts) == 20
    assert verdicts[0] == "identical"
    for verdict, reason in zip(verdicts, capture.launches("reason")):
        assert verdict == "identical" or verdict == "skipped" and reason


@everywhere
def test_host_memory_taken_away_after_the_kernel(scenario):
    scenario("user_events", "unmapped-host-memory").assert_replays(6)


@everywhere
@gated_or_not
@pytest.mark.parametrize("name, launches", [
    ("callback", 1),
    ("callback-enqueues", 2),
    ("callback-locks", 2),
])
def test_event_callbacks(scenario, name, launches, gated):
    scenario("observing", name, *gated).assert_replays(launches)


@only_on("rusticl")
def test_callbacks_that_come_while_the_driver_locks_their_events(scenario):
    capture = scenario("backlog", 500, "callbacks", "waits")
    assert capture.launches("state") == ["done"] * 500


@threaded
def test_a_callback_sets_a_user_event(scenario):
    scenario("observing", "callback-opens-gate").assert_replays(2)


@everywhere
@gated_or_not
@pytest.mark.parametrize("name, launches", [("destructor", 1),
                                            ("reference-counts", 2)])
def test_no_reference_is_kept(scenario, name, launches, gated):
    assert scenario("observing", name, *gated).outputs() == chain(launches)


@everywhere
def test_options_and_queues_are_as_the_application_made_them(scenario):
    assert scenario("observing", "queries").outputs() == chain(2)


@everywhere
def test_refused_launches_get_no_number(scenario):
    capture = scenario("observing", "refusals")
    assert capture.launches() == [0, 1]
    assert capture.outputs() == chain(2)
    assert capture.value("SELECT launches_made FROM run") == 2
    capture.assert_replays(2)
