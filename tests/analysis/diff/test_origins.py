"""Where a difference starts, and where the host first sees it."""

import json

import numpy
import pytest

from diffing import capture, captures, column, compare, diff, text
from harness import assert_identical, assert_trouble, cldiverge
from kernels import record_kernel

SETUP = "new a 64; new b 64; new c 64; new d 64; write a 1;"
PIPELINE = SETUP + ("run scale 64 b a 3; run relay 64 c b; read a;"
                    "run scale 64 d c 1; read d;")
ROUNDED = "build -DROUND;" + PIPELINE
BROKEN = ROUNDED.replace("run relay", "build -DFAULT=100; run relay")


def test_a_difference_is_born_once_and_then_inherited():
    report = compare(PIPELINE, ROUNDED, status=1)
    assert column(report, "origin") == ["born", "inherited", "inherited"]
    assert column(report, "root_launch") == [0, 0, 0]
    first = report["first_divergence"]
    assert (first["launch"], first["kernel"], first["arg"], first["type"],
            first["elements"]) == (0, "scale", 0, "float", 64)
    assert 1 <= first["max_ulp"] <= 2
    assert first["changes"] == [
        {"what": "defines", "first": "", "second": "-DROUND"}]
    assert first["first_read"]["after_launch"] == 2
    assert report["large_error"] is None


def test_a_large_error_stands_out_from_the_rounding_before_it():
    files = captures(PIPELINE, BROKEN)
    report = diff(*files, status=1)
    assert column(report, "origin") == ["born", "amplified", "inherited"]
    assert column(report, "root_launch") == [0, 1, 1]
    assert report["large_error"]["launch"] == 1
    assert report["large_error"]["worst"]["index"] == 7
    lines = text(*files, status=1).splitlines()
    assert len(lines) <= 24
    assert lines[0].startswith("A and B: different. 3 diverged of 3 launches")
    assert "Far larger error: launch 1, relay" in lines
    assert "no unordered access" in lines[-1]
    assert "launch 2, scale, A against B" in text(*files, "-v", status=1)


def test_tolerances_pass_rounding_only():
    report = compare(PIPELINE, ROUNDED, "--ulp", 8, status=0)
    assert column(report, "verdict") == ["close"] * 3
    assert [read["verdict"] for read in report["reads"]] == ["close"]
    report = compare(PIPELINE, BROKEN, "--ulp", 8, status=1)
    assert report["first_divergence"]["launch"] == 1


def test_a_selection_limits_the_verdict_but_not_the_search():
    report = compare(PIPELINE, BROKEN, "--launches", 2, status=1)
    assert column(report, "root_launch") == [1]
    assert report["first_divergence"]["first_read"]["after_launch"] == 2
    report = compare(PIPELINE, BROKEN, "--kernel", "sc*", "--launches", "0-1",
                     "--ulp", 8, status=0)
    assert column(report, "launch") == [0]


@pytest.mark.parametrize("way, through", [
    ("copy b c; paint c d;", "via_copy"),
    pytest.param("echo b d;", "via_host", marks=pytest.mark.long)])
def test_a_difference_is_followed_through_transfers(way, through):
    script = SETUP + ("run relay 64 b a;" + way + "new e 256; part f e 128 64;"
                      "run scale 64 f d 2; map e;")
    report = compare(script, "build -DFAULT=100;" + script, status=1)
    [source] = report["launches"][1]["inputs"][0]["sources"]
    assert (source["launch"], source[through]) == (0, True)
    last = report["reads"][-1]
    assert (last["call"], last["root_launch"]) == ("clEnqueueMapBuffer", 0)
    assert report["first_divergence"]["first_read"]["command"] == (
        report["reads"][0]["command"])


def test_the_host_is_blamed_for_other_data_and_other_values():
    other = PIPELINE.replace("a 1;", "a 1; poke a 9 0;")
    report = compare(PIPELINE, other.replace("c 1", "c 1.5"), status=1)
    assert column(report, "origin") == ["uploaded", "inherited", "inherited"]
    assert {"what": "argument", "arg": 2, "name": "factor", "first": "1",
            "second": "1.5"} in report["launches"][2]["changes"]
    report = compare(PIPELINE, PIPELINE.replace("a 3", "a 4"), status=1)
    assert report["first_divergence"]["origin"] == "arguments"


def test_a_setting_of_the_driver_is_named(tmp_path, oclgrind):
    source = "kernel void k(global int *a) { a[get_global_id(0)] = 1; }"
    files = []
    for name, env in ("all", {}), ("quick", {"OCLGRIND_QUICK": 1}):
        (tmp_path / name).mkdir()
        files.append(record_kernel(tmp_path / name, source,
                                   numpy.zeros(8, "i4"), items="8/2",
                                   on=oclgrind, env=env))
    assert diff(*files, status=1)["first_divergence"]["changes"] == [
        {"what": "setting", "name": "OCLGRIND_QUICK", "first": "not set",
         "second": "1"}]
    assert "OCLGRIND_QUICK 1 against not set" in text(*files[::-1], status=1)


@pytest.mark.long
def test_other_data_without_effect_is_noted():
    script = SETUP + "poke a 0 {}; run relay 64 b a; read b;"
    report = compare(script.format(-1), script.format(-2), status=0)
    assert "other data in argument 1" in report["pairs"][0]["notes"][0]


@pytest.mark.long
def test_what_an_output_held_before_is_not_blamed():
    script = SETUP + "write b {}; run sums 32 b a 2;"
    report = compare(script.format(0), "build -DROUND;" + script.format(900),
                     status=1)
    assert report["first_divergence"]["origin"] == "born"
    assert report["first_divergence"]["inputs"][0]["overwritten"]


def test_a_pure_output_is_no_input_however_much_it_differed():
    script = SETUP + "write b {}; run relay 64 b a; run scale 64 b b 2;"
    report = compare(script.format(0),
                     "build -DFAULT=100;" + script.format(900), status=1)
    assert column(report, "origin") == ["born", "inherited"]
    assert report["first_divergence"]["inputs"] == []


FORK = SETUP + "write d 0; run scale 64 b a 2; run scale 64 c a 3;"


def test_a_launch_that_agrees_is_not_blamed_for_the_wrong_buffer():
    script = FORK + "run relay 64 d {}; read d;"
    files = captures(script.format("b"), script.format("c"))
    first = diff(*files, status=1)["first_divergence"]
    assert (first["launch"], first["origin"], first["root_launch"]) == (
        2, "rerouted", 2)
    assert "earlier results agree" in text(*files, status=1)


@pytest.mark.long
def test_a_launch_that_agrees_is_not_blamed_for_an_early_read():
    steps = "run add 64 a 0 1;", "read a;"
    for order in (1, -1):
        [read] = compare(SETUP + "".join(steps[::order]),
                         SETUP + "".join(steps[::-order]), status=1)["reads"]
        assert read["sources"][0]["origin"] == "rerouted"
        assert read["root_launch"] is None


@pytest.mark.long
def test_a_missing_copy_is_named():
    scripts = [FORK + copy + "run relay 64 a d;" for copy in ("copy b d;", "")]
    for files in captures(*scripts), captures(*scripts)[::-1]:
        first = diff(*files, status=1)["first_divergence"]
        [source] = first["inputs"][0]["sources"]
        assert (first["origin"], source["call"]) == (
            "unmatched", "clEnqueueCopyBuffer")


@pytest.mark.long
def test_no_command_is_blamed_for_what_the_host_changed_behind_its_back():
    script = ("over a 64; new b 64; run add 64 a 0 1; touch a 9 {};"
              "run relay 64 b a;")
    first = compare(script.format(5), script.format(6),
                    status=1)["first_divergence"]
    assert (first["launch"], first["origin"]) == (1, "uploaded")
    assert "call" not in first["inputs"][0]["sources"][0]


def test_a_launch_that_rewrites_its_results_still_differs():
    script = SETUP + "loop 3; run scale 64 b a 3;"
    report = compare(script, "build -DROUND;" + script, status=1)
    assert column(report, "verdict") == ["diverged"] * 3
    assert column(report, "repeats") == [None, 0, 0]


def test_both_runs_are_held_against_the_expected_file(tmp_path):
    expected = tmp_path / "host.npy"
    numpy.save(expected, numpy.arange(1, 65, dtype="f4") * 3)
    good, bad = captures(PIPELINE, BROKEN)
    options = "--launches", 1, "--expect", f"out={expected}", "--ulp", 4
    assert_identical(diff(good, good, *options, status=0))
    for files in (good, bad), (bad, good), (bad, bad):
        first = diff(*files, *options, status=1)["first_divergence"]
        assert first["expected"] == str(expected)
        assert first["judged_file"] == str(bad)
    assert_trouble(cldiverge("diff", good, good, "--expect",
                             f"none={expected}", status=2), "none")


def test_three_runs_show_which_agree():
    plain, broken = captures(PIPELINE, BROKEN)
    rounded = capture(ROUNDED, 0x22)
    report = diff(plain, broken, rounded, "--ulp", 8, status=1)
    groups = [[str(plain), str(rounded)], [str(broken)]]
    assert report["groups"] == groups
    assert report["launches"][0]["groups"] == [
        [str(plain), str(broken), str(rounded)]]
    assert report["launches"][1]["groups"] == groups
    assert report["first_divergence"]["other_file"] == str(broken)
    assert text(broken, plain, plain, status=1).startswith(
        "Agreement: A  |  B = C\n  A and B: different from launch 0")


def test_a_replay_is_compared_with_its_original(tmp_path):
    original, replayed = capture(PIPELINE, 0x11), tmp_path / "replayed.db"
    own = json.loads(cldiverge("replay", original, "--add-flags", "-DROUND",
                               "-o", replayed, "--json", on="pocl",
                               status=1).stdout)
    report = diff(original, replayed, status=1)
    assert column(report, "verdict") == column(own, "verdict")
    assert column(report, "origin") == ["born", None, "born"]
    for key in "launch", "differing", "max_ulp", "max_abs":
        assert report["first_divergence"][key] == own["first_divergence"][key]
    assert "without transfers" in report["pairs"][0]["notes"][0]


@pytest.mark.long
def test_a_recorded_selection_is_compared_as_far_as_it_goes():
    whole = capture(PIPELINE, 0x11)
    part = capture(ROUNDED, 0x22, ("--launches", "2"))
    report = diff(whole, part, status=1)
    assert column(report, "verdict") == ["skipped", "skipped", "diverged"]
    assert report["first_divergence"]["origin"] != "born"


LIGHT = ("new a 49152; new b 49152; new t 1; write a 1; write b 0;"
         "run relay 49152 b a; run sums 1 t b 64; read t;")


def test_light_captures_are_compared_by_digest():
    light = ("--light",)
    files = captures(LIGHT, "build -DFAULT=100;" + LIGHT, light)
    report = diff(*files, status=1)
    assert column(report, "origin") == ["born", "inherited"]
    assert report["first_divergence"]["unmeasured"] == [
        {"offset": 0, "size": 65536}]
    assert report["first_divergence"]["first_read"]["after_launch"] == 1
    assert_identical(diff(files[0], files[0], status=0))


@pytest.mark.long
def test_light_captures_accuse_nobody_of_garbage():
    script = "new a 64; new b 96; write a 1; run relay 64 b a; read b 64;"
    report = diff(*captures(script, script, ("--light",)), status=2)
    assert "never-written" in report["launches"][0]["reason"]
    diff(*captures(script, "build -DFAULT=100;" + script, ("--light",)),
         status=1)


def test_bad_input_gets_one_line(tmp_path):
    good, junk = capture(PIPELINE, 0x11), tmp_path / "junk.db"
    junk.write_text("no capture")
    for arguments, word in [((good,), "two captures"), ((good, junk), junk),
                            ((good, good, "--launches", 9), "no launch"),
                            ((good, good, "--ulp", "x"), "--ulp")]:
        result = cldiverge("diff", *arguments, "--json", status=2)
        assert_trouble(result, word)
        assert not result.stdout
