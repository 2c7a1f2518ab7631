"""Other flags, source and work-group sizes."""

import numpy
import pytest

from harness import (assert_identical, assert_trouble, cldiverge, program,
                     record, replay, run)
from kernels import PRELUDE, record_kernels
from replaying import KERNELS, verdicts


@pytest.fixture(scope="module")
def flagged(tmp_path_factory):
    return record_kernels(tmp_path_factory.mktemp("flagged"), KERNELS,
                          "=-D FACTOR=5 -w", "scale")


def test_fast_math_agrees_with_two_real_runs(tmp_path):
    flag = "-cl-fast-relaxed-math"
    capture = record(tmp_path / "run.db", program("quotients"), "",
                     tmp_path / "exact")
    run(program("quotients"), flag, tmp_path / "fast")
    exact, fast = (numpy.fromfile(tmp_path / name, numpy.int32)
                   for name in ("exact", "fast"))
    if numpy.array_equal(exact, fast):
        # rusticl and NVIDIA take the flag, but divide as before.
        assert_identical(replay(capture, "--add-flags", flag))
        return
    first = replay(capture, "--add-flags", flag, status=1)["first_divergence"]
    assert first["differing"] == numpy.count_nonzero(exact != fast)
    assert first["first_index"] == numpy.flatnonzero(exact != fast)[0]
    assert first["max_ulp"] == numpy.abs(exact - fast).max()

    report = replay(capture, "--add-flags", flag, "--ulp", first["max_ulp"])
    assert verdicts(report) == ["close"]
    assert report["first_divergence"] is None


@pytest.mark.parametrize("options, flags, factor", [
    ((), "-D FACTOR=5 -w", 5),
    (("--flags", "-DFACTOR=7"), "-DFACTOR=7", 7),
    (("--flags", ""), "", 3),
    (("--drop-flags", "-DFACTOR=5"), "-w", 3),
    (("--drop-flags", "-DFACTOR", "--add-flags", "-DFACTOR=9"),
     "-w -DFACTOR=9", 9),
])
def test_flag_options(flagged, options, flags, factor):
    report = replay(flagged, *options, status=int(factor != 5))
    assert [entry["flags"] for entry in report["programs"]] == [flags]
    assert report["notes"] == []
    if factor != 5:
        assert report["first_divergence"]["max_abs"] == 255 * abs(factor - 5)


@pytest.mark.parametrize("options, line", [
    ((), "as recorded (-D FACTOR=5 -w)"),
    (("--drop-flags", "-w", "--add-flags", "-DX"),
     "as recorded (-D FACTOR=5 -w), without -w, plus -DX"),
    (("--flags", "-DFACTOR=5"),
     "-DFACTOR=5, instead of those recorded (-D FACTOR=5 -w)"),
])
def test_the_report_says_how_the_flags_changed(flagged, options, line):
    result = cldiverge("replay", flagged, *options)
    assert f"Flags     {line}" in result.stdout.splitlines()


@pytest.mark.parametrize("preset", ["debugger", "profiler"])
def test_presets_suit_every_runtime(flagged, any_runtime, preset):
    report = replay(flagged, "--as", preset, "--icd", any_runtime.icd)
    assert_identical(report)
    flags = report["programs"][0]["flags"].split()
    assert ("-cl-opt-disable" in flags) == (preset == "debugger")
    assert ("-g" in flags) == (any_runtime.name not in ("oclgrind", "rusticl"))


def test_injected_flags_are_replayed_and_can_be_dropped(tmp_path, pocl):
    capture = record_kernels(tmp_path, KERNELS, "scale", on=pocl,
                             env={"POCL_EXTRA_BUILD_FLAGS": "-DFACTOR=4"})
    report = replay(capture, on=pocl)
    assert_identical(report)
    assert "-DFACTOR=4" in report["notes"][0]
    replay(capture, "--drop-flags", "-DFACTOR", on=pocl, status=1)


def test_a_flag_variable_in_the_replay_is_noted(mixed, pocl):
    report = replay(mixed, "--icd", pocl.icd, "--launches", 1, status=1,
                    env={"POCL_EXTRA_BUILD_FLAGS": "-DFACTOR=4"})
    assert "POCL_EXTRA_BUILD_FLAGS" in report["notes"][0]


@pytest.mark.parametrize("options, value, factor", [
    (("--drop-flags", "-DFACTOR"), "-DFACTOR=4", 3),
    (("--drop-flags", "-DFACTOR=4"), "-DFACTOR=6 -DFACTOR=4", 6),
    (("--flags", ""), "-DFACTOR=4", 3),
])
def test_a_flag_variable_does_not_put_back_what_was_dropped(
        mixed, pocl, options, value, factor):
    report = replay(mixed, "--icd", pocl.icd, "--launches", 1, *options,
                    env={"POCL_EXTRA_BUILD_FLAGS": value},
                    status=int(factor != 3))
    if factor != 3:
        assert report["first_divergence"]["max_abs"] == 255 * (factor - 3)


def test_edited_source(mixed, tmp_path):
    edited = tmp_path / "edited.cl"
    edited.write_text(KERNELS.replace("+= 2", "+= 20")
                      .replace("void hang", "void gone"))
    report = replay(mixed, "--source", edited, "--launches", "1-3", status=1)
    assert verdicts(report) == ["identical", "diverged", "failed"]
    assert "no such kernel" in report["launches"][2]["reason"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows(mixed, default_runtime, tmp_path, encoding):
    source, icd = tmp_path / "edited.cl", tmp_path / "driver.icd"
    source.write_text(KERNELS, encoding)
    icd.write_text(default_runtime.library + "\r\n", encoding)
    assert_identical(replay(mixed, "--source", source, "--icd", icd,
                            "--launches", 0))


def test_edited_source_among_several_programs(tmp_path):
    def write(name, kernel, step):
        path = tmp_path / name
        path.write_text(f"{PRELUDE}kernel void {kernel}(global uint *a) "
                        f"{{ a[I] += {step}; }}")
        return path

    capture = record(tmp_path / "run.db", program("launcher"),
                     write("1.cl", "one", 1), "one",
                     write("2.cl", "two", 2), "two")
    edited = write("edited.cl", "two", 5)
    for option in (edited, f"2={edited}"):
        report = replay(capture, "--source", option, status=1)
        assert verdicts(report) == ["identical", "diverged"]
    for options in ((write("other.cl", "three", 1),), (f"9={edited}",),
                    (f"2={edited}", "--launches", 0)):
        assert_trouble(cldiverge("replay", capture, "--source", *options,
                                 status=2), "--source", "1 (one)")


def test_work_group_size(tmp_path):
    source = PRELUDE + ("kernel void k(global uint *a) "
                        "{ a[I] = get_local_size(0); }")
    capture = record_kernels(tmp_path, source, "@16", "k")
    assert_identical(replay(capture))
    report = replay(capture, "--local-size", 64, status=1)
    assert report["first_divergence"]["max_abs"] == 64 - 16
    assert verdicts(replay(capture, "--local-size", "4,4",
                           status=2)) == ["skipped"]


def test_embedded_headers_win_over_changed_files(tmp_path, any_runtime):
    bodies = {"near.h": 1, "include/searched.h": 2, "absolute.h": 4,
              "computed/macro.h": 8}
    for name, value in bodies.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"+ {value}\n")
    source = PRELUDE + f"""
        #define TEXT(x) #x
        #define PATH(x) TEXT(x)
        kernel void k(global uint *a) {{ a[I] = __LINE__
        #include "near.h"
        #include <searched.h>
        #include "{tmp_path}/absolute.h"
        #include PATH(FOLDER/macro.h)
        + __LINE__; }}"""
    flags = f"=-I . -I {tmp_path}/include -D FOLDER={tmp_path}/computed"
    capture = record_kernels(tmp_path, source, flags, "k", cwd=tmp_path)
    for name in bodies:
        (tmp_path / name).write_text("+ 100\n")

    temporary = tmp_path / "temporary"
    temporary.mkdir()
    assert_identical(replay(capture, "--icd", any_runtime.icd, cwd=tmp_path,
                            env={"TMPDIR": temporary}))
    assert not list(temporary.glob("cldiverge*"))
