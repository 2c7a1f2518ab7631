"""`explain A B` and `report A B`, on the scenarios of choosing.py."""

import importlib.util
from pathlib import Path

import pytest

from explaining import AMPLE
from harness import PYTHON, assert_trouble, cldiverge, long, record

APPLICATION = Path(__file__).resolve().parent / "choosing.py"
SIMULATOR = "oclgrind"


def record_runs(folder, scenario, on=(SIMULATOR, SIMULATOR), **options):
    if not importlib.util.find_spec("pyopencl"):
        pytest.skip("python3-pyopencl is not installed")
    return [record(folder / f"{run}.db", PYTHON, APPLICATION, scenario, run,
                   on=runtime, env={"PYOPENCL_NO_CACHE": 1}, **options)
            for run, runtime in zip("ab", on)]


def findings(captures, *arguments, status=1, on=SIMULATOR, **options):
    return cldiverge("explain", *captures, *AMPLE, *arguments, "--json",
                     status=status, on=on, **options).json["findings"]


def causes(found):
    return [finding["cause"] for finding in found]


def words(finding):
    return " ".join([finding["verdict"], *finding["evidence"]])


@pytest.mark.parametrize("scenario, cause, line, named, innocent", [
    ("define", "host-choice", 7, "-DMODE=1 in A, -DMODE=2 in B", "TUNE"),
    long("source", "host-choice", 11, "out[i] = -x", "rounded"),
    long("argument", "host-choice", 6, "gain: 2 in A, 2.5 in B", "work-group"),
    long("short_range", "host-choice", 3, "256 in A, 224 in B", "work-group"),
    long("upload", "host-input", 6, "[7] at byte 28", "MODE"),
])
def test_the_least_change_is_named(tmp_path, scenario, cause, line, named,
                                   innocent):
    finding, = findings(record_runs(tmp_path, scenario))
    assert (finding["cause"], finding["grade"]) == (cause, "proven")
    assert (finding["run"], finding["launch"]) == ("B", 0)
    assert finding["line"] == line and finding["remedy"]["verified"]
    assert named in words(finding) and innocent not in words(finding)


@pytest.mark.long
@pytest.mark.parametrize("scenario, expected, run, named", [
    ("other_kernel", ["host-choice"], "B", "square_twice"),
    ("skipped_launch", ["host-choice"], "A", "launch 1 of A (square)"),
    ("from_read", ["host-input", "execution-order"], "B", "after launch 0"),
    ("exposed_race", ["data-race", "host-choice"], "B", ""),
    ("tuned_sum", ["execution-order"], "B", "work-group size"),
    ("partial_sums", ["execution-order"], "B", "work-group size"),
    ("more_partial_sums", ["execution-order"], "B", "work-group size"),
    ("odd_group", ["work-group-size", "host-choice"], "B", "24"),
    ("stale_count", ["host-choice"], "B", "128 in A, 192 in B"),
])
def test_other_shapes(tmp_path, scenario, expected, run, named):
    found = findings(record_runs(tmp_path, scenario))
    assert causes(found) == expected
    assert found[0]["run"] == run and named in words(found[0])


@pytest.mark.long
@pytest.mark.parametrize("scenario", ["same", "harmless_choices"])
def test_equal_results_have_no_finding(tmp_path, scenario):
    assert findings(record_runs(tmp_path, scenario), status=0) == []


@pytest.mark.long
@pytest.mark.parametrize("scenario", ["other_layout", "longer_iteration"])
def test_a_choice_that_may_be_right_is_a_guess(tmp_path, scenario):
    found = findings(record_runs(tmp_path, scenario))
    assert [finding["guess"] for finding in found
            if finding["cause"] == "host-choice"] == [True]


@pytest.mark.long
def test_work_in_pieces_is_judged_by_the_reads(tmp_path):
    assert findings(record_runs(tmp_path, "in_pieces"), status=2) == []


@pytest.mark.long
def test_a_compiler_flag_is_a_cause_of_its_own(tmp_path):
    captures = record_runs(tmp_path, "flag", ("pocl", "pocl"))
    finding, = findings(captures, on="pocl")
    assert finding["cause"] == "build-flag"
    assert finding["flags"] == ["-cl-single-precision-constant"]


@pytest.mark.long
def test_a_refused_launch_is_no_choice(tmp_path):
    found = findings(record_runs(tmp_path, "refused_launch"))
    assert causes(found) == ["failed-call"] and found[0]["run"] == "B"


@pytest.mark.long
def test_a_crash_in_one_run(tmp_path):
    captures = record_runs(tmp_path, "crash", ("pocl", "pocl"),
                           flags=["--sync"], status=None)
    for order, run in ((captures, "B"), (captures[::-1], "A")):
        found = findings(order, on="pocl")
        choice = found[causes(found).index("host-choice")]
        assert choice["run"] == run and "stride" in choice["verdict"]


@pytest.mark.long
@pytest.mark.parametrize("here", ["pocl", SIMULATOR])
def test_innocent_choices_leave_the_device(tmp_path, here):
    captures = record_runs(tmp_path, "device", ("pocl", SIMULATOR))
    assert causes(findings(captures, on=here)) == ["math-accuracy"]
    assert findings(captures, "--ulp", 4096, on=here, status=0) == []


@pytest.mark.long
def test_without_the_recorded_devices(tmp_path):
    captures = record_runs(tmp_path, "define", ("pocl", "pocl"))
    finding, = findings(captures)
    assert (finding["cause"], finding["line"]) == ("host-choice", 7)
    assert finding["grade"] == "proven" and "Oclgrind" in words(finding)


@pytest.mark.long
def test_light_captures_and_selections(tmp_path):
    captures = record_runs(tmp_path, "define", flags=["--light"])
    for selection in ((), ("--kernel", "scale"), ("--launches", 0)):
        finding, = findings(captures, *selection)
        assert (finding["cause"], finding["line"]) == ("host-choice", 7)


@pytest.mark.long
def test_a_selected_launch_is_followed_to_its_root(tmp_path):
    finding, = findings(record_runs(tmp_path, "define"), "--kernel", "square")
    assert (finding["cause"], finding["kernel"]) == ("host-choice", "scale")


@pytest.mark.long
def test_text_and_report(tmp_path):
    captures = record_runs(tmp_path, "define")
    text = cldiverge("explain", *captures, status=1, on=SIMULATOR).stdout
    assert "scale, launch 0 of B, line 7" in text

    def page(*arguments):
        return cldiverge("report", *captures, "-o", tmp_path / "page.html",
                         "--force", "--json", *arguments, status=1,
                         on=SIMULATOR).json["findings"]

    assert causes(page()) == ["host-choice"] and "source" in page()[0]
    assert page("--no-explain") == []


@pytest.mark.long
@pytest.mark.parametrize("command", ["replay", "explain"])
def test_one_capture_elsewhere_has_the_recorded_choices(tmp_path, command):
    capture = record_runs(tmp_path, "same")[0]
    for device, is_said in ((SIMULATOR, False), ("pocl", True)):
        text = cldiverge(command, capture, "--device", device, on="pocl",
                         status=None).stdout
        assert ("not made afresh" in text) == is_said, text


def test_two_captures_are_not_changed(tmp_path):
    assert_trouble(cldiverge("explain", "a.db", "b.db", "--add-flags", "-w",
                             cwd=tmp_path, status=None), "as they were")
