"""--repeat tells a device's own noise from a real difference."""

import pytest

from harness import assert_identical, assert_trouble, cldiverge, replay
from replaying import verdicts


def standings(report):
    return [launch["spread"]["recording"] for launch in report["launches"]]


def test_noise_is_measured(noisy, pocl):
    report = replay(noisy(), "--repeat", 6, on=pocl, status=1)
    spread = report["launches"][1]["spread"]
    assert verdicts(report) == ["identical", "diverged"] + 2 * ["identical"]
    assert standings(report) == ["same", "within", "same", "same"]
    assert (spread["runs"], spread["results"]) == (6, 6)
    assert 8 <= spread["width"]["max_abs"] <= 15
    assert report["noise"]["varying"] == report["noise"]["within"] == 1
    assert report["noise"]["widest"]["launch"] == 1


def test_a_real_difference_lies_beyond_it(noisy, pocl):
    arguments = noisy(), "--repeat", 3, "--add-flags", "-DBIAS=100"
    report = replay(*arguments, on=pocl, status=1)
    assert standings(report) == 4 * ["beyond"]
    assert [each["spread"]["results"] for each in report["launches"]] == [
        1, 3, 1, 1]

    text = cldiverge("replay", *arguments, on=pocl, status=1).stdout
    assert "1 of 4 launches varied in 3 runs each" in text
    assert "Beyond the noise  4 launches, first launch 0, steady" in text
    assert len(text.splitlines()) <= 24


def test_one_launch_is_told_in_full(noisy, pocl):
    text = cldiverge("replay", noisy(), "--repeat", 4, "--launches", 1,
                     "--abs", 15, on=pocl).stdout
    assert "4 runs gave 4 results" in text
    assert "the recording lies within that spread" in text


@pytest.mark.long
def test_inherited_drift_is_not_held_against_the_noise(noisy, pocl):
    report = replay(noisy(), "--repeat", 2, "--chain", on=pocl, status=1)
    assert standings(report) == ["same", "within", "unknown", "unknown"]


@pytest.mark.long
def test_each_run_starts_from_the_inputs(chains):
    report = replay(chains("buffers"), "--repeat", 3)
    assert_identical(report, 9)
    assert (report["noise"]["repeated"], report["noise"]["varying"]) == (9, 0)


@pytest.mark.parametrize("count", ["0", "-1", "many", "1000000"])
def test_a_bad_count_is_refused(count):
    assert_trouble(cldiverge("replay", "run.db", "--repeat", count, status=2),
                   "--repeat", count)
