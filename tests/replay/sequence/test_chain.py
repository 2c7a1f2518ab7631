"""--chain gives what a real run on the other side would have given."""

import pytest

from harness import assert_identical, cldiverge, long, replay
from kernels import record_kernels
from replaying import contents, run_suggestion, verdicts

OTHER = ("--add-flags", "-DFACTOR=5")
SOFTER = ("--add-flags", "-DSOFTENING=1.001e-3f")


@pytest.mark.parametrize("scenario, light", [
    ("buffers", False), ("buffers", True), ("images", False),
    long("images", True), long("svm", False), long("svm", True)])
def test_it_matches_a_real_run(chains, tmp_path, scenario, light):
    replay(chains(scenario, light=light), "--chain", *OTHER, "-o",
           tmp_path / "chained.db", status=1)
    real = contents(chains(scenario, "-DFACTOR=5"))
    assert contents(tmp_path / "chained.db") == real
    assert real != contents(chains(scenario))


def test_host_writes_reset_the_drift(chains):
    report = replay(chains("buffers"), "--chain", *OTHER, status=1)
    assert [(reset["launch"], reset["cause"], reset["whole"],
             reset["after_read"]) for reset in report["growth"]["resets"]] == [
        (2, "host-write", False, False), (4, "host-write", False, False),
        (5, "host-write", False, True), (6, "host-write", False, True),
        (8, "host-write", True, True)]
    assert verdicts(report) == 8 * ["diverged"] + ["identical"]
    assert [launch["drifted_inputs"] for launch in report["launches"]] == (
        [False] + 7 * [True] + [False])

    text = cldiverge("replay", chains("buffers"), "--chain", *OTHER, status=1)
    assert "5 host writes, before launch 2 (part of a), 4" in text.stdout
    assert "a real run may drift further" in text.stdout


@pytest.mark.long
def test_without_a_change_nothing_drifts(chains):
    report = replay(chains("buffers"), "--chain")
    assert_identical(report, 9)
    assert report["growth"]["first_difference"] is None
    assert report["growth"]["resets"] == []


def test_unselected_launches_in_between_are_run_too(chains, tmp_path):
    report = replay(chains("buffers"), "--chain", *OTHER, "--launches", "0,7",
                    "-o", tmp_path / "chained.db", status=1)
    assert [launch["launch"] for launch in report["launches"]] == [0, 7]
    real = contents(chains("buffers", "-DFACTOR=5"))
    assert contents(tmp_path / "chained.db") == [real[0], real[7]]


@pytest.mark.long
def test_it_starts_at_the_first_selected_launch(chains):
    report = replay(chains("buffers"), "--chain", *OTHER, "--launches", "2-3",
                    status=1)
    assert [launch["drifted_inputs"] for launch in report["launches"]] == [
        False, True]


def test_it_goes_on_from_the_recording_after_a_failure(mixed):
    report = replay(mixed, "--chain", "--add-flags", "-DCRASH -DFACTOR=4",
                    status=1)
    assert verdicts(report) == ["identical", "diverged", "failed",
                                "identical", "diverged", "diverged"]
    (reset,) = report["growth"]["resets"]
    assert (reset["launch"], reset["cause"]) == (2, "not-run")
    assert "recorded results of launch 2 (crash)" in report["notes"][0]


def test_a_chain_with_a_missing_link_is_no_pass(mixed):
    report = replay(mixed, "--chain", "--add-flags", "-DCRASH", "--launches",
                    "0,5", status=2)
    assert_identical(report, 2)
    assert "recorded results of launch 2 (crash)" in report["notes"][0]


def test_the_error_of_an_n_body_run_grows(nbody):
    alone = replay(nbody, *SOFTER, "--abs", 0.01)
    report = replay(nbody, *SOFTER, "--abs", 0.01, "--chain", status=1)
    growth, launches = report["growth"], report["launches"]
    broken = verdicts(report).index("diverged")

    assert alone["summary"]["diverged"] == 0
    assert growth["first_difference"]["launch"] == 0
    assert growth["first_diverged"]["launch"] == broken > 20
    assert report["first_divergence"]["launch"] == broken
    assert growth["first_nan"] is None
    assert (growth["last"]["error"]["max_of_peak"]
            > 100 * launches[0]["error"]["max_of_peak"])
    for stretch in growth["curve"]:
        assert stretch["worst"]["error"]["max_of_peak"] == max(
            launch["error"]["max_of_peak"]
            for launch in launches[stretch["first"]:stretch["last"] + 1])


def test_the_curve_fits_a_screen(nbody):
    result = cldiverge("replay", nbody, *SOFTER, "--abs", 0.01, "--chain",
                       status=1)
    lines = result.stdout.splitlines()
    bars = [line.count("#") for line in lines if "#" in line]
    assert len(lines) <= 24 and len(bars) == 10 and bars[0] < bars[-1]
    assert lines[2].startswith("Tolerance broken  launch")
    assert run_suggestion(result).stdout.startswith("launch 0, kick: close")


@pytest.mark.long
def test_the_first_nan_is_named(nbody):
    # A star's pull on itself is then 0 / 0.
    arguments = nbody, "--chain", "--add-flags", "-DSOFTENING=0"
    found = replay(*arguments, "--launches", "5-", status=1)["growth"]
    assert found["first_difference"]["launch"] == 6
    assert found["first_nan"]["launch"] == 6
    assert found["first_nan"]["error"]["new_nan"] == 3 * 128
    assert "First NaN         launch 0, kick: velocity, 384 new NaN" in (
        cldiverge("replay", *arguments, status=1).stdout)


@pytest.mark.long
def test_a_capture_without_transfers_says_so(chains, tmp_path):
    replay(chains("buffers"), "-o", tmp_path / "launches.db")
    report = replay(tmp_path / "launches.db", "--chain")
    assert_identical(report, 9)
    report = replay(tmp_path / "launches.db", "--chain", *OTHER, status=1)
    assert any("cannot carry drift" in note for note in report["notes"])


@pytest.mark.parametrize("flags, status", [
    ((), 0), (("--launches", "0,2"), 2)])
def test_drift_past_missing_launches_is_no_pass(tmp_path, flags, status):
    capture = record_kernels(
        tmp_path, "#ifndef STEP\n#define STEP 1\n#endif\n"
        "kernel void k(global uint *a) { a[get_global_id(0)] += STEP; }",
        "k*3", flags=flags, on="oclgrind")
    assert_identical(replay(capture, "--chain", on="oclgrind"))
    replay(capture, "--chain", "--add-flags", "-DSTEP=2", "--abs", "9",
           on="oclgrind", status=status)
