"""Selection, text, JSON and exit statuses."""

import shutil

import pytest

from craft import editing
from harness import assert_trouble, cldiverge, program, record, replay
from kernels import PRELUDE, record_kernels
from replaying import KERNELS, run_suggestion, verdicts

CHANGE = ("--add-flags", "-DFACTOR=4")


@pytest.mark.parametrize("options, numbers", [
    (("--launches", "1,3-4"), [1, 3, 4]),
    (("--launches", "4-"), [4, 5]),
    (("--kernel", "s*"), [0, 1, 4, 5]),
    (("--kernel", "scale", "--launches", "2-9"), [4]),
])
def test_selection(mixed, options, numbers):
    report = replay(mixed, *options)
    assert [launch["launch"] for launch in report["launches"]] == numbers


def test_a_difference_stays_in_the_launch_where_it_is_born(mixed):
    report = replay(mixed, *CHANGE, status=1)
    assert verdicts(report) == ["identical", "diverged", "identical",
                                "identical", "diverged", "identical"]
    expected = {"launch": 1, "kernel": "scale", "arg": 0, "type": "uint",
                "elements": 256, "differing": 255, "first_index": 1,
                "max_abs": 255}
    assert expected.items() <= report["first_divergence"].items()


def test_a_long_run_fits_one_screen_and_points_at_the_worst(tmp_path):
    source = PRELUDE + """
        kernel void slight(global float *a) { a[I] = 1 + FACTOR * 0x1p-23f; }
        kernel void gross(global float *a) { a[I] = FACTOR; }
    """ + "".join(f"kernel void k{i}(global uint *a) {{}}" for i in range(8))
    capture = record_kernels(tmp_path, source, "k0*9000", "slight*992",
                             "gross", *(f"k{i}" for i in range(1, 8)))
    result = cldiverge("replay", capture, *CHANGE, status=1)
    assert len(result.stdout.splitlines()) <= 24
    for words in ("993 diverged, 9,007 identical of 10,000 launches",
                  "First divergence: launch 9000, slight",
                  "Far worse: launch 9992, gross", "more kernels"):
        assert words in result.stdout
    assert "\x1b" not in result.stdout and result.stderr == ""
    assert result.stdout.splitlines()[-1].startswith("Next: cldiverge explain")
    assert "gross, launch 9992" in run_suggestion(result, status=1).stdout


def test_rounding_is_never_far_worse_but_a_wrong_integer_is(tmp_path):
    capture = record_kernels(tmp_path, PRELUDE + """
        kernel void wide(global double *a) { a[0] = 1 + FACTOR * 0x1p-52; }
        kernel void narrow(global float *a) { a[0] = 1 + FACTOR * 0x1p-23f; }
        kernel void whole(global int *a) { a[0] = INT_MAX - FACTOR; }
    """, "wide", "narrow", "whole")
    assert "Far worse" not in cldiverge("replay", capture, *CHANGE,
                                        "--launches", "0-1", status=1).stdout
    assert "Far worse: launch 2" in cldiverge(
        "replay", capture, *CHANGE, "--launches", "1-2", status=1).stdout


def test_suggested_commands_work(mixed, tmp_path):
    capture = shutil.copy(mixed, tmp_path / "it's a.db")
    result = cldiverge("replay", capture, "--add-flags", "-DCRASH -w",
                       status=2)
    alone = run_suggestion(result, status=2)
    assert "launch 2, crash: failed" in alone.stdout
    assert "crash" in run_suggestion(alone).stdout
    assert "6 identical" in run_suggestion(cldiverge("replay", capture)).stdout


def test_only_replay_is_told_to_repeat(mixed):
    result = cldiverge("replay", mixed, *CHANGE, "--repeat", 2, status=1)
    alone = run_suggestion(result, status=1).stdout
    assert "2 runs agree" in alone
    assert "explain" in alone and "--repeat" not in alone


def test_verbose_shows_every_difference(mixed):
    result = cldiverge("replay", mixed, *CHANGE, "--verbose", status=1)
    assert "launch 1, scale: diverged" in result.stdout
    assert "launch 4, scale: diverged" in result.stdout


def test_several_captures(mixed, tmp_path):
    steady = record_kernels(tmp_path, KERNELS, "steady")
    report = replay(steady, mixed, *CHANGE, status=1)
    assert [launch["file"] for launch in report["launches"]] == (
        [str(steady)] + 6 * [str(mixed)])
    assert report["summary"]["launches"] == 7
    assert report["first_divergence"]["file"] == str(mixed)

    report = replay(tmp_path / "missing.db", steady, status=2)
    assert verdicts(report) == ["identical"] and not report["complete"]


def test_a_damaged_capture_is_not_passed_over(mixed, tmp_path):
    with editing(tmp_path / "run.db", reseal=False, original=mixed) as db:
        db.execute("UPDATE command SET kernel = 1 WHERE launch = 2")
    result = cldiverge("replay", mixed, tmp_path / "run.db", "--kernel",
                       "crash", status=2)
    assert "Not fully compared" in result.stdout


def test_an_error_hides_no_earlier_divergence(mixed, tmp_path):
    (tmp_path / "short.txt").write_text("1 2 3")
    arguments = mixed, "--expect", f"crash:0={tmp_path}/short.txt"
    assert_trouble(cldiverge("replay", *arguments, status=2), "has 3 values")
    result = cldiverge("replay", *arguments, *CHANGE, status=1)
    assert "First divergence: launch 1, scale" in result.stdout
    assert "has 3 values" in result.stderr
    report = replay(*arguments, *CHANGE, status=1)
    assert report["first_divergence"]["launch"] == 1
    assert not report["complete"] and len(report["errors"]) == 1


def test_a_capture_without_launches_is_no_pass(tmp_path):
    capture = record(tmp_path / "run.db", program("launcher"))
    assert_trouble(cldiverge("replay", capture, status=2), "no launch")


@pytest.mark.parametrize("options, words", [
    (("--launches", "6-"), "matches no launch"),
    (("--kernel", "absent"), "matches no launch"),
    (("--launches", "x"), "x"),
    (("--timeout", "0"), "--timeout"),
    (("--timeout", "nan"), "--timeout"),
    (("--timeout", "1s"), "--timeout"),
    (("--local-size", "0"), "--local-size"),
    (("--local-size", "1,2,3,4"), "--local-size"),
    (("--local-size", "8,"), "--local-size"),
    (("--as", "tester"), "debugger or profiler"),
    (("--source", "missing.cl"), "missing.cl"),
    (("--source", "/dev/null"), "empty"),
    (("--icd", "missing.icd"), "missing.icd"),
    (("--device", ""), "--device"),
    (("--ulp", "-1"), "--ulp"),
    (("--type", "absent:0=float"), "absent"),
    (("--frobnicate",), "--frobnicate"),
])
def test_bad_options(mixed, options, words):
    assert_trouble(cldiverge("replay", mixed, *options, status=2), words)


@pytest.mark.parametrize("content", [None, b"", b"not a capture" * 100])
def test_bad_files(tmp_path, content):
    path = tmp_path / "bad.db"
    if content is not None:
        path.write_bytes(content)
    assert_trouble(cldiverge("replay", path, status=2), path)
