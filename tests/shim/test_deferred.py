"""Commands that the shim cannot wait for, in numbers and at awkward times."""

import re

import pytest

import harness
from recording import advanced, counting, digest, everywhere, on, only_on

measures_memory = pytest.mark.skipif(
    bool(harness.ASAN), reason="ASan holds on to memory that is freed")


def growth_mib(capture):
    return int(re.search(r"grew by (-?\d+) MiB", capture.result.stderr)[1])


def test_many_gates_beside_one_that_stays_closed(scenario):
    scenario("deferred", "many-gates").assert_replays(12)


@pytest.mark.parametrize("gates", [0, 1, 12])
def test_launches_that_may_overlap_are_not_accused(scenario, gates):
    capture = scenario("deferred", "racing-halves", gates)
    first, second = capture.inputs()
    kept_apart = second == capture.outputs()[0]
    assert kept_apart or all(capture.launches("doubt"))
    assert set(capture.verdicts()) <= {"identical", "skipped"}


@on("intel")
def test_unordered_launches_on_one_buffer_are_kept_apart(scenario):
    capture = scenario("deferred", "long-run", 100)
    assert capture.inputs()[1:] == capture.outputs()[:-1]
    assert not any(capture.launches("doubt"))


@pytest.mark.unsanitized
@measures_memory
def test_thousands_of_launches_behind_one_gate(scenario):
    # The snapshots take 275 MiB, of which all but 96 must go to files. An edge
    # from each launch to each would take a GiB more.
    capture = scenario("deferred", "long-run", 6000)
    assert growth_mib(capture) < 200
    versions = capture.rows("SELECT before_digest, after_digest FROM access "
                            "WHERE mode = 'both' ORDER BY owner")
    assert len(set(versions)) == 6000
    assert all(earlier[1] == later[0]
               for earlier, later in zip(versions, versions[1:]))


# On NVIDIA's driver the process grows all the same.
@only_on("pocl")
@pytest.mark.unsanitized
@measures_memory
def test_cancelled_launches_give_their_memory_back(scenario):
    assert growth_mib(scenario("deferred", "cancellations")) < 256


@on("intel")
@pytest.mark.parametrize("gated", [[], ["gated"]], ids=["free", "gated"])
def test_a_kernel_that_waits_for_the_host(scenario, gated):
    capture = scenario("deferred", "waits-for-host", *gated)
    spinning, plain = capture.launches("doubt")
    assert "the host may have changed" in spinning and not plain
    assert capture.outputs()[-1] == digest(advanced(counting()))


def test_callbacks_that_wait_for_the_callers_lock(scenario):
    assert len(scenario("deferred", "blocked-callbacks").launches()) == 100


@only_on("oclgrind")
def test_a_runtime_without_threads_gets_none(scenario):
    capture = scenario("deferred", "callback-thread")
    assert capture.result.stdout == "on the same thread: 1\n"


@pytest.mark.parametrize("way", ["waiting", "polling", "callback", "marker"])
def test_host_memory_outlasts_the_snapshot(scenario, way):
    capture = scenario("deferred", "memory-taken-away", way)
    assert capture.launches("state") == ["done"] * 4


def test_the_host_overwrites_as_soon_as_it_has_waited(scenario):
    scenario("deferred", "overwritten-by-host").assert_replays(6)


def assert_launches_saw_the_writes(capture):
    written = [digest(counting(1000 * each)) for each in range(50)]
    assert capture.accesses("after_digest", "write") == written
    assert capture.inputs() == written
    capture.assert_replays(50)


@on("intel")
def test_a_blocking_write_on_an_out_of_order_queue(scenario):
    assert_launches_saw_the_writes(scenario("deferred", "blocking-write"))


def test_a_blocking_write_that_returns_early(scenario):
    layer = harness.program("liblate_writes.so")
    assert_launches_saw_the_writes(scenario("deferred", "blocking-write",
                                            env={"OPENCL_LAYERS": layer}))


@everywhere
def test_a_destructor_callback_enqueues(scenario, runtime):
    if runtime == "rusticl":
        pytest.skip("the application hangs on rusticl even when not recorded")
    capture = scenario("deferred", "destructor-enqueues",
                       env={"POCL_MAX_PTHREAD_COUNT": 1})
    capture.assert_replays(1)


def test_a_child_that_only_exits_leaves_no_capture(scenario, tmp_path):
    scenario("deferred", "fork-afterwards").assert_replays(1)
    assert not (tmp_path / "run.2.db").exists()


def test_a_refused_pattern_is_not_read(scenario):
    capture = scenario("deferred", "oversized-pattern")
    assert capture.result.stdout == "fill: -30\n"


BACKLOGS = ["callbacks waits", "unordered chained", "unordered own-buffer",
            "unordered two-buffers", "two-queues two-buffers",
            "two-queues chained", "uploads", "gate-each backwards",
            "gate-each unordered chained", "gate-each unordered own-buffer",
            "gate-each two-queues two-buffers backwards",
            "unordered own-buffer parts"]


@pytest.mark.parametrize("traits", BACKLOGS)
def test_backlogs_of_many_shapes(scenario, traits):
    capture = scenario("backlog", 60, *traits.split())
    assert not any(capture.launches("doubt"))
    capture.assert_replays(60)


@pytest.mark.long
@pytest.mark.unsanitized
@pytest.mark.parametrize("traits", BACKLOGS)
def test_a_backlog_takes_no_quadratic_time(scenario, traits):
    # That would be many times the limit on a recording.
    capture = scenario("backlog", 60000, *traits.split())
    assert set(capture.launches("state")) == {"done"}
