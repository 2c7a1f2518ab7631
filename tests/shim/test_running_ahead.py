"""Light recording and selections, among queues, threads and user events."""

import functools

import pytest

import harness
import posing
from posing import LIGHT, plain_replay, ran_ahead, access_rows
from recording import only_on

record = functools.partial(posing.record, program="tangle")


@pytest.mark.parametrize("seed", [1, *map(harness.long, range(2, 9))])
def test_launches_run_ahead_on_several_queues(tmp_path, seed):
    words = "at-random", seed, 300
    light = record(tmp_path, *words, flags=LIGHT)
    plain = record(tmp_path, *words, as_gpu=False)
    assert access_rows(light) == access_rows(plain)
    assert ran_ahead(light) > 150
    plain_replay(light)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(8))
def test_and_from_several_threads(tmp_path, seed):
    light = record(tmp_path, "at-random", seed, 150, "threads", flags=LIGHT)
    assert ran_ahead(light)
    plain_replay(light)


@only_on("pocl")
def test_a_light_capture_of_launches_that_ran_out_of_order(scenario, runtime):
    scenario("tangle", "overtaken", flags=LIGHT).assert_replays(4)


def test_another_thread_ends_the_process(tmp_path):
    capture = record(tmp_path, "outlived", flags=LIGHT)
    assert ran_ahead(capture)
    assert capture.launches() == list(range(48))
    assert set(capture.launches("state")) <= {"done", "unfinished"}


@pytest.mark.long
def test_no_launch_runs_ahead_whose_results_would_pile_up(tmp_path):
    assert not ran_ahead(record(tmp_path, "wide", flags=LIGHT))


@only_on("pocl")
@pytest.mark.parametrize("how", [[], ["blocking"]], ids=str)
def test_an_unrecorded_write_is_still_in_its_hook(scenario, runtime, how):
    layer = harness.program("libdawdling_layer.so")
    capture = scenario("tangle", "one-queue", *how, flags=["--launches", 0],
                       env={"OPENCL_LAYERS": layer})
    plain_replay(capture)
