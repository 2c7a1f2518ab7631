"""Options that change or match nothing must not give a pass."""

import pytest

from harness import (assert_identical, assert_trouble, cldiverge,
                     record_scenario, replay)
from kernels import record_kernels
from replaying import KERNELS, verdicts

ON = {"on": "oclgrind"}
FAST = "-cl-fast-relaxed-math"


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return record_kernels(tmp_path_factory.mktemp("untested"), KERNELS,
                          f"=-DFACTOR=5 {FAST}", "steady", "scale", **ON)


@pytest.mark.parametrize("option, flag", [
    ("--add-flags", FAST), ("--add-flags", "-cl-no-signed-zeros"),
    ("--add-flags", "-cl-denorms-are-zero"),
    ("--flags", "-DFACTOR=5 -cl-finite-math-only")])
def test_a_flag_that_the_device_ignores(capture, option, flag):
    report = replay(capture, option, flag, status=2, **ON)
    assert verdicts(report) == ["skipped", "skipped"]
    assert report["reasons"][0]["reason"].endswith(
        f"Oclgrind ignores {flag.split()[-1]}")


def test_an_ignored_flag_in_a_variable(capture):
    replay(capture, status=2, **ON,
           env={"OCLGRIND_BUILD_OPTIONS": "-cl-finite-math-only"})


def test_an_ignored_flag_hides_no_difference(capture):
    report = replay(capture, "--add-flags", f"{FAST} -DFACTOR=6", status=1,
                    **ON)
    assert verdicts(report) == ["skipped", "diverged"]


def test_explain_and_report_give_no_pass_either(capture, tmp_path):
    for words in ["explain"], ["report", "-o", tmp_path / "page.html"]:
        cldiverge(*words, capture, "--add-flags", FAST, status=2, **ON)


def test_the_applications_own_flag_may_be_ignored(tmp_path, pocl):
    capture = record_kernels(tmp_path, KERNELS, f"={FAST}", "scale", on=pocl)
    assert_identical(replay(capture, "--device", "oclgrind", **ON))


def test_a_macro_cannot_change_spirv(tmp_path, spirv, intel):
    capture = record_scenario(tmp_path, "binaries", "specialised", spirv,
                              on=intel)
    report = replay(capture, "--add-flags", "-DSTEP=2", on=intel, status=2)
    assert "-DSTEP=2 cannot change SPIR-V" in report["reasons"][0]["reason"]


def test_a_variable_that_is_still_set_does_not_override_an_added_flag(
        tmp_path):
    on = {**ON, "env": {"OCLGRIND_BUILD_OPTIONS": "-DFACTOR=4"}}
    capture = record_kernels(tmp_path, KERNELS, "scale", **on)
    report = replay(capture, "--add-flags", "-DFACTOR=6", status=1, **on)
    assert report["first_divergence"]["max_abs"] == 255 * 2


def test_adding_what_a_tool_had_added(tmp_path):
    capture = record_kernels(
        tmp_path, KERNELS, "=-DFACTOR=2", "scale", **ON,
        env={"OCLGRIND_BUILD_OPTIONS": "-DFACTOR=4 -cl-opt-disable"})
    for options in ("--add-flags", "-DFACTOR=4"), ("--as", "debugger"):
        assert_trouble(cldiverge("replay", capture, *options, status=2, **ON),
                       "no selected launch")
    replay(capture, "--add-flags", "-DFACTOR=2", status=1, **ON)


def test_adding_what_the_application_had_passed(tmp_path):
    capture = record_kernels(tmp_path, KERNELS, "=-DFACTOR=2 -cl-opt-disable",
                             "scale", **ON)
    for options in ("--add-flags", "-DFACTOR=2"), ("--as", "debugger"):
        assert replay(capture, *options, **ON)["summary"]["identical"] == 1


SELECTIONS = [
    (("--launches", "0,60"), "names 60, but the last launch is 1"),
    (("--kernel", "st*,scael"), "--kernel scael matches no launch")]


@pytest.mark.parametrize("options, cause", [
    *SELECTIONS,
    (("--drop-flags", "-DFACTOR -DFATCOR"), "-DFATCOR took effect in no"),
    (("--drop-flags", FAST), f"{FAST} took effect in no")])
@pytest.mark.parametrize("command", ["replay", "explain", "report"])
def test_a_part_that_matches_nothing(capture, tmp_path, command, options,
                                     cause):
    page = ("-o", tmp_path / "page.html") if command == "report" else ()
    assert_trouble(cldiverge(command, capture, *page, *options, status=2,
                             **ON), cause)


@pytest.mark.parametrize("options, cause", SELECTIONS)
def test_diff_refuses_such_a_selection_too(capture, options, cause):
    assert_trouble(cldiverge("diff", capture, capture, *options, status=2),
                   cause)


def test_a_launch_that_was_not_recorded(tmp_path):
    capture = record_kernels(tmp_path, KERNELS, "steady*4",
                             flags=["--launches", "2-3"], **ON)
    assert_trouble(cldiverge("replay", capture, "--launches", "0,1-2",
                             status=2, **ON), "0, which was not recorded")


def test_a_part_need_match_only_one_of_several_captures(capture, tmp_path):
    other = record_kernels(tmp_path, KERNELS, "=-w", "crash", "steady", **ON)
    assert_identical(replay(capture, other, "--kernel", "crash,scale",
                            "--drop-flags", "-w", **ON))
    assert_trouble(cldiverge("replay", capture, other, "--kernel", "scale",
                             "--drop-flags", "-w", status=2, **ON),
                   "no selected launch")
