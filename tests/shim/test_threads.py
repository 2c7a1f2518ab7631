"""Eight threads on four queues, with user events and callbacks."""

import pytest

import harness
from recording import TIME_LIMIT, Capture, on


def assert_all_recorded(capture, result):
    assert result.stdout.endswith(f"\n{len(capture.launches())} launches\n")
    assert set(capture.launches("state")) == {"done"}


@on("intel", "pocl7")
def test_no_launch_is_lost_or_accused(scenario):
    capture = scenario("crowd")
    assert_all_recorded(capture, capture.result)
    for verdict, doubt in zip(capture.verdicts(), capture.launches("doubt")):
        assert verdict == "identical" or verdict == "skipped" and doubt


# `scripts/test threads` runs these with ThreadSanitizer, whose reports
# change the exit status. It cannot see how Intel's runtime orders its threads.
@pytest.mark.parametrize("attempt", range(3))
def test_no_data_race(tmp_path, pocl, attempt):
    result = harness.run_preloaded(tmp_path / "run.db",
                                   harness.program("crowd"), on=pocl,
                                   timeout=TIME_LIMIT)
    assert_all_recorded(Capture(tmp_path / "run.db"), result)


@pytest.mark.parametrize("light", ["0", "1"])
def test_no_data_race_on_a_gpu(tmp_path, pocl, light):
    env = {"OPENCL_LAYERS": harness.program("libposing_as_gpu.so"),
           "CLDIVERGE_LIGHT": light}
    harness.run_preloaded(tmp_path / "run.db", harness.program("two_queues"),
                          "relay", on=pocl, env=env, timeout=TIME_LIMIT)
    assert Capture(tmp_path / "run.db").launches("state") == ["done"] * 560
