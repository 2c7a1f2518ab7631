"""Kernels that wait for the application, which the shim must not wait for."""

import pytest

import harness
from recording import advanced, counting, digest, only_on

# On a GPU such a kernel need not ever see the flag.
on_cpu = only_on("pocl", harness.long("intel"))
# An application that sets the flag by a command needs a second worker.
TWO_WORKERS = {"POCL_MAX_PTHREAD_COUNT": 2}


def assert_only_polling_is_doubted(capture, rounds, words):
    doubts = capture.launches("doubt")
    assert len(doubts) == 2 * rounds
    assert capture.value("SELECT state FROM run") == "sealed"
    assert all(words in doubt for doubt in doubts[::2])
    assert not any(doubts[1::2])
    assert capture.outputs()[-1] == digest(advanced(counting(), rounds))


@on_cpu
def test_only_the_first_of_many_handshakes_takes_long(scenario):
    # Five seconds for each would outlast the test.
    capture = scenario("polling", "host-pointer", 20)
    assert_only_polling_is_doubted(capture, 20, "the host may have changed")
    harness.assert_identical(capture.replay("--kernel", "advance"), 20)
    assert capture.verdicts("--launches", 0, "--timeout", 1) == ["skipped"]


@pytest.mark.long
@on_cpu
@pytest.mark.parametrize("memory", ["mapped", "coarse-svm"])
def test_other_memory_that_the_host_can_write(scenario, memory):
    assert_only_polling_is_doubted(scenario("polling", memory, 2), 2,
                                   "the host may have changed")


@only_on("pocl")
@pytest.mark.parametrize("name", ["other-queue", "other-queue-beside-gate",
                                  harness.long("other-queue-gated")])
def test_a_flag_that_is_written_from_another_queue(scenario, name):
    assert_only_polling_is_doubted(
        scenario("polling", name, 1, env=TWO_WORKERS), 1, "another command")


@pytest.mark.long
@only_on("pocl")
def test_an_application_gives_up_on_an_endless_kernel(scenario):
    capture = scenario("polling", "watchdog")
    assert capture.result.stdout == "ended: 0\n"
    assert capture.launches("state") == ["unfinished"]


@only_on("pocl")
def test_a_launch_that_is_merely_slow_is_not_doubted(scenario):
    capture = scenario("polling", "slow-afterwards")
    assert not any(capture.launches("doubt")[1:])
    assert capture.verdicts("--launches", "1-2") == ["identical"] * 2
    assert capture.verdicts("--launches", "1-2", "--add-flags",
                            "-DFACTOR=5") == ["diverged"] * 2


@only_on("pocl")
@pytest.mark.parametrize("name", ["host-pointer-gated",
                                  harness.long("host-pointer-beside-gate")])
def test_a_deferred_launch_polls_the_hosts_memory(scenario, name):
    capture = scenario("polling", name, 1)
    assert_only_polling_is_doubted(capture, 1, "the host may have changed")
    assert capture.verdicts("--timeout", 1) == ["skipped", "identical"]


@only_on("pocl")
@pytest.mark.parametrize("command, queue", [
    ("kernel", "other"), ("kernel", "same"), ("write", "same"),
    ("write", "read")])
def test_a_deferred_launch_polls_for_another_command(scenario, command, queue):
    capture = scenario("polling", "released-behind-gate", command, queue,
                       env=TWO_WORKERS)
    assert "another command" in capture.launches("doubt")[0]


@only_on("pocl")
def test_deferred_launches_that_do_not_poll_are_not_doubted(scenario):
    capture = scenario("polling", "gated-atomics", 10)
    assert not any(capture.launches("doubt"))
    capture.assert_faithful(10)
