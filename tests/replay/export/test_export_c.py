"""Reproducers build without warnings, pass, and notice every change."""

import shlex
import shutil

import numpy as np
import pytest

import craft
import harness
from exporting import BODY, COUNT, assert_passes, export, make, reproduce
from harness import DEFAULT_RUNTIME as DEFAULT
from harness import (TESTS, assert_trouble, cldiverge, long, record_scenario,
                     replay)
from kernels import record_kernel

ADVANCE = "\nkernel void advance(global uint *a) {a[get_global_id(0)] = STEP;}"


@pytest.fixture(scope="module")
def built(tmp_path_factory, bodies):
    folder = tmp_path_factory.mktemp("built") / "bug"
    export(bodies, "c", folder, "--launches", 0)
    make(folder)
    return folder


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def flip(path, where):
    data = np.fromfile(path, np.uint8)
    data[where] ^= 1
    data.tofile(path)


def test_it_passes_and_names_the_device(built, oclgrind):
    lines = make(built, "run", on=oclgrind).stdout.splitlines()
    assert lines[0].startswith("Device:   Oclgrind Simulator (Oclgrind), dri")
    assert lines[-1] == "PASS: identical to the expected result"


def test_differences_are_typed_and_fail_make(built, oclgrind):
    result = make(built, "run", "FLAGS=-DBIAS=-2.0f -DA", on=oclgrind,
                  status=2)
    assert ("  forces[1].y: got -1 (0xbf800000), expected 2 (0x40000000)\n"
            in result.stdout)
    assert f"FAIL: {COUNT} values differ" in result.stdout


def test_padding_is_ignored_and_every_other_byte_counts(copy, oclgrind):
    used = np.zeros(BODY.itemsize, bool)
    for kind, offset in BODY.fields.values():
        used[offset:offset + kind.itemsize] = True
    flip(copy / "data/arg0.after", ~np.tile(used, COUNT))
    flip(copy / "data/arg1.after", slice(12, None, 16))
    reproduce(copy, on=oclgrind)

    flip(copy / "data/arg0.after", [48, 2 * 48 + 24, 3 * 48 + 35, -1])
    flip(copy / "data/arg2.after", 2)
    lines = reproduce(copy, on=oclgrind, status=1).stdout.splitlines()[2:]
    assert lines == [
        "  bodies[1].tag: got -1, expected -2",
        "  bodies[2].position.z: got 8 (0x41000000), expected 8.00000095 "
        "(0x41000001), 1 ULP apart",
        "  bodies[3].marks[1]: got -7, expected -263",
        "  bodies[3].mass: got 3.25 (0x400a000000000000), expected 212992 "
        "(0x410a000000000000)",
        "  small[1]: got 1.5 (0x3e00), expected 1.501 (0x3e01), 1 ULP apart",
        "FAIL: 5 values differ from the expected result"]


def test_the_last_bytes_of_an_odd_size_count(tmp_path, oclgrind):
    capture = record_kernel(tmp_path, "kernel void k(global int *a) {*a = 5;}",
                            np.zeros(7, np.uint8), items=1, on=oclgrind)
    export(capture, "c", tmp_path / "bug")
    flip(tmp_path / "bug/data/arg0.after", 6)
    result = make(tmp_path / "bug", "run", on=oclgrind, status=2)
    assert "a[1]: got 0x00, expected 0x01" in result.stdout


def test_the_largest_of_many_errors_is_shown(tmp_path, oclgrind):
    capture = record_kernel(
        tmp_path, "kernel void k(global int2 *a) {a[get_global_id(0)] = 4;}",
        np.zeros((16, 2), np.int32), on=oclgrind)
    export(capture, "c", tmp_path / "bug")
    wrong = np.full((16, 2), 5, np.int32)
    wrong[13, 1] = -70
    wrong.tofile(tmp_path / "bug/data/arg0.after")
    result = make(tmp_path / "bug", "run", on=oclgrind, status=2)
    assert result.stdout.splitlines()[-3:] == [
        "  and 24 more in a; the largest error:",
        "  a[13].y: got 4, expected -70",
        "FAIL: 32 values differ from the expected result"]


def test_a_launch_that_changes_nothing_is_called_a_poor_test(tmp_path,
                                                             oclgrind):
    capture = record_kernel(tmp_path, "kernel void k(global int *a) {*a = 5;}",
                            np.zeros(1, np.int32), launches=2, on=oclgrind)
    first, second = export(capture, "c", tmp_path / "bug", "--launches",
                           "0-")["launches"]
    assert not first["notes"] and "writes nothing" in second["notes"][0]


@pytest.mark.long
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_compilers_have_no_warning(tmp_path, compiler):
    capture = record_scenario(tmp_path, "pointers", "inside-value", "coarse")
    export(capture, "c", tmp_path / "bug", "--launches", 0, "--ulp", 1)
    result = make(tmp_path / "bug", "run", "CPPFLAGS=-O2 -Wshadow",
                  f"CC={harness.need_command(compiler)}")
    assert "PASS" in result.stdout


def test_choosing_the_device(built, oclgrind):
    make(built, "run", "DEVICE=oclGRIND sim", on=oclgrind)
    for wanted in "absent", "1":
        result = reproduce(built, wanted, on=oclgrind, status=2)
        assert "0: Oclgrind Simulator" in result.stdout
        assert "matches 0" in result.stderr


def test_no_other_platform_stands_in(built, pocl):
    result = reproduce(built, on=pocl, status=2)
    assert "no longer here" in result.stderr and "PASS" not in result.stdout
    assert "PASS" in reproduce(built, "0", on=pocl).stdout


def test_a_failed_build_shows_its_log(built, oclgrind):
    result = reproduce(built, "0", "-DBIAS=nonsense", on=oclgrind, status=2)
    assert "undeclared identifier 'nonsense'" in result.stdout


@pytest.mark.parametrize("limit", [
    ("--ulp", 2), long(("--rel", 2.5e-7)), long(("--abs", 3e-7))])
def test_a_tolerance_means_what_it_does_to_replay(bodies, tmp_path, oclgrind,
                                                  limit):
    export(bodies, "c", tmp_path, "--launches", 0, *limit)
    make(tmp_path)
    for bias, status in ("0x1.000004p0f", 0), ("0x1.000006p0f", 1):
        flags = f"-DBIAS={bias}"
        replay(bodies, "--launches", 0, "--add-flags", flags, *limit,
               on=oclgrind, status=status)
        result = reproduce(tmp_path, "", flags, on=oclgrind, status=status)
        assert ("within the tolerance" in result.stdout) == (status == 0)


def test_a_tolerance_does_not_pass_integers_in_a_float_array(tmp_path,
                                                             oclgrind):
    capture = record_kernel(
        tmp_path, "kernel void k(global float *a) {*(global int *)a = -N;}",
        np.zeros(4, np.float32), options="-DN=1", items=1, on=oclgrind)
    export(capture, "c", tmp_path / "bug", "--ulp", 4)
    result = make(tmp_path / "bug", "run", "FLAGS=-DN=2", on=oclgrind,
                  status=2)
    assert "a[0]: got -2, expected -1\n" in result.stdout


def test_a_tolerance_does_not_pass_integers_that_were_copied(tmp_path,
                                                             oclgrind):
    capture = record_kernel(
        tmp_path, "kernel void k(global float *a) { a[0] = a[N]; }",
        np.arange(4, dtype=np.int32), options="-DN=1", items=1, on=oclgrind)
    export(capture, "c", tmp_path / "bug", "--ulp", 4)
    result = make(tmp_path / "bug", "run", "FLAGS=-DN=2", on=oclgrind,
                  status=2)
    assert "FAIL: 1 value differs" in result.stdout


@pytest.mark.long
def test_the_users_own_result_can_be_expected(bodies, tmp_path, oclgrind):
    np.save(tmp_path / "mine.npy", np.array([0, 1.5, 3, 4], np.float16))
    export(bodies, "c", tmp_path / "bug", "--launches", 0,
           "--expect", f"small={tmp_path / 'mine.npy'}")
    result = make(tmp_path / "bug", "run", on=oclgrind, status=2)
    assert "small[3]: got 4.5 (0x4480), expected 4 (0x4400)" in result.stdout
    assert "FAIL: 1 value differs" in result.stdout


def test_another_captures_result_can_be_expected(bodies, tmp_path, oclgrind):
    right = tmp_path / "right.db"
    replay(bodies, "--launches", 1, "--add-flags", "-DBIAS=3", "-o", right,
           on=oclgrind, status=1)
    export(bodies, "c", tmp_path / "bug", "--launches", 1, "--expect-from",
           right)
    result = make(tmp_path / "bug", "run", on=oclgrind, status=2)
    assert "forces[0].y: got 1 (0x3f800000), expected 3 " in result.stdout
    reproduce(tmp_path / "bug", "", "-DBIAS=3", on=oclgrind)
    for launch, other, cause in [(0, right, "lacks the result of launch 0"),
                                 (1, craft.FIXTURE, "other inputs")]:
        assert_trouble(cldiverge(
            "export", bodies, "--launches", launch, "--expect-from", other,
            "--format", "c", "-o", tmp_path / "none", status=2), cause)
    assert not (tmp_path / "none").exists()


def test_several_launches_fail_if_one_does(bodies, tmp_path, oclgrind):
    report = export(bodies, "c", tmp_path, "--launches", "1-")
    assert [item["folder"] for item in report["launches"]] == [
        "launch1", "launch2"]
    flip(tmp_path / "launch1/data/arg0.after", 0)
    result = make(tmp_path, "run", on=oclgrind, status=2)
    assert result.stdout.splitlines()[-2:] == [
        "PASS: identical to the expected result", "Failed: launch1"]


# Each with a program of tests/programs, its words and the launches to take.
@pytest.mark.parametrize("runtime, words, launches", [
    ("oclgrind", "images samplers", "9"),
    ("oclgrind", "buffers overlapping", "0"),
    ("oclgrind", "building linked", "0"),
    *(long(runtime, words, "0-")
      for runtime in ("oclgrind", DEFAULT, "intel") for words in (
          "images types", "images row-over-buffer", "images plane-over-buffer",
          "buffers sub-buffers", "buffers aliased", "buffers overlapping",
          "buffers geometry", "buffers null-and-local", "building linked",
          "binaries reloaded", "binaries reloaded-object")),
    long("oclgrind", "images formats", "0-"),
    long("intel", "building library", "0-"),
    long("intel", "pointers list-flagged usm-device", "0-"),
    *(long(DEFAULT, f"pointers {name} coarse", "0-")
      for name in ("list-listed", "interior", "aliased", "inside-value",
                   "mapped")),
])
def test_a_kind_of_launch(tmp_path, runtime, words, launches):
    capture = record_scenario(tmp_path, *words.split(), on=runtime)
    report = export(capture, "c", tmp_path / "bug", "--launches", launches)
    assert_passes(tmp_path / "bug", report["exported"], on=runtime)
    result = make(tmp_path / "bug", "run", "FLAGS=-DFACTOR=5", on=runtime,
                  status=2)
    assert "FAIL: " in result.stdout, str(result)


@pytest.mark.parametrize("runtime", ["oclgrind", long(DEFAULT), long("intel")])
def test_includes_once_the_originals_are_gone(tmp_path, runtime):
    root = tmp_path / "tree"
    for name, text in {
            "inc/a.h": '#include "sub/b.h"',
            "inc/sub/b.h": f'#include "{root}/far/c.h"',
            "far/c.h": "#define STEP (NEAR + UP + NAMED)",
            "far/named.h": "#define NAMED 4",
            "work/near/d.h": "#define NEAR 1",
            "up/e.h": "#define UP 2"}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    capture = record_scenario(
        tmp_path, "building", "given",
        "#include <a.h>\n#include <d.h>\n#include <e.h>\n#include H" + ADVANCE,
        f"-I {root}/inc -Inear -I ../up -DH=<{root}/far/named.h>",
        cwd=root / "work", on=runtime)
    shutil.rmtree(root)
    export(capture, "c", tmp_path / "first")
    assert all(path.is_file() or any(path.iterdir())
               for path in (tmp_path / "first").rglob("*"))
    assert_passes((tmp_path / "first").rename(tmp_path / "sent away"),
                  on=runtime)


@pytest.mark.parametrize("runtime", ["oclgrind", long(DEFAULT), long("intel")])
def test_a_librarys_headers_need_no_working_directory(tmp_path, runtime):
    for name in "library", "work":
        (tmp_path / name).mkdir()
    (tmp_path / "library/layout.h").write_text("#define STEP 3\n")
    capture = record_scenario(
        tmp_path, "building", "given", '#include "layout.h"' + ADVANCE,
        f"-I {tmp_path}/library", cwd=tmp_path / "work", on=runtime)
    shutil.rmtree(tmp_path / "library")
    export(capture, "c", tmp_path / "bug")
    assert not list((tmp_path / "bug").rglob("work"))
    assert_passes(tmp_path / "bug", on=runtime)


def test_injected_flags_are_part_of_it(tmp_path, oclgrind):
    capture = record_scenario(tmp_path, "building", "given", ADVANCE, "-DA",
                              env={"OCLGRIND_BUILD_OPTIONS": "-DSTEP=7"},
                              on=oclgrind)
    note, = export(capture, "c", tmp_path / "bug")["notes"]
    assert "-DSTEP=7" in note and "OCLGRIND_BUILD_OPTIONS" in note
    assert_passes(tmp_path / "bug", on=oclgrind)


@pytest.mark.long
@pytest.mark.parametrize("runtime", ["oclgrind", DEFAULT, "intel"])
def test_a_binary_of_unknown_source(tmp_path, runtime):
    harness.run(harness.program("binaries"), "save", tmp_path / "binary",
                on=runtime)
    capture = record_scenario(tmp_path, "binaries", "load",
                              tmp_path / "binary", on=runtime)
    assert "binary" in export(capture, "c", tmp_path / "bug")["notes"][0]
    assert_passes(tmp_path / "bug", on=runtime)
    assert "cannot change" in reproduce(tmp_path / "bug", "", "-w",
                                        on=runtime).stdout


@pytest.mark.long
@pytest.mark.parametrize("name", ["spirv", "specialised"])
def test_spirv(tmp_path, spirv, intel, oclgrind, name):
    capture = record_scenario(tmp_path, "binaries", name, spirv, on=intel)
    export(capture, "c", tmp_path / "bug")
    assert_passes(tmp_path / "bug", on=intel)
    assert "needs OpenCL 2.1" in reproduce(tmp_path / "bug", on=oclgrind,
                                           status=2).stderr


def record_butterfly(folder, on):
    cases = TESTS / "analysis/explain/cases"
    source = (cases / "miscompile_butterfly.cl").read_text()
    numbers = np.random.default_rng(1).uniform(1, 2, 192)
    return record_kernel(folder, source, numbers[:128], numbers[128:],
                         items="64/64", on=on)


def test_the_butterfly_that_intel_miscompiles(tmp_path, pocl, intel):
    capture = record_butterfly(tmp_path, pocl)
    export(capture, "c", tmp_path / "bug")
    assert_passes(tmp_path / "bug", on=pocl)
    if not replay(capture, "--icd", intel.icd, status=(0, 1))["summary"][
            "diverged"]:
        pytest.skip("this version of Intel's compiler gets it right")
    result = make(tmp_path / "bug", "run", on=intel, status=2)
    assert "  pairs[0]." in result.stdout and "FAIL: " in result.stdout
    reproduce(tmp_path / "bug", "intel", "-cl-opt-disable", on=intel)


@pytest.mark.long
def test_what_explain_suggests_fails_on_the_recorded_driver(tmp_path, intel):
    capture = record_butterfly(tmp_path, intel)
    advice = cldiverge("explain", capture, "--budget", 600, on=intel,
                       status=(0, 1)).stdout.partition("For the vendor:")[2]
    if not advice:
        pytest.skip("this version of Intel's compiler gets it right")
    for command, status in zip(advice.splitlines(), (1, 0)):
        cldiverge(*shlex.split(command)[1:], cwd=tmp_path, on=intel,
                  status=status)
    assert "FAIL: " in make(tmp_path / "reproducer", "run", on=intel,
                            status=2).stdout
    reproduce(tmp_path / "reproducer", "", "-cl-opt-disable", on=intel)


@pytest.mark.long
def test_program_scope_variables_allow_only_the_first_launch(tmp_path, intel):
    capture = record_scenario(tmp_path, "building", "program-variable",
                              on=intel)
    report = export(capture, "c", tmp_path / "bug", "--launches", "0-",
                    status=2)
    assert [item["exported"] for item in report["launches"]] == [
        True, False, False]
    assert_passes(tmp_path / "bug", on=intel)
    assert_trouble(cldiverge("export", capture, "--format", "c", "--launches",
                             2, "-o", tmp_path / "late", status=2),
                   "launch 2", "program-scope variables")


def test_a_launch_that_never_ended_is_run_without_a_result(tmp_path, oclgrind):
    capture = craft.edited(
        tmp_path / "run.db",
        "UPDATE command SET state = 'unfinished' WHERE launch = 0")
    note, = export(capture, "c", tmp_path / "bug", "--launches", 0)["notes"]
    assert "checks only that the launch ends" in note
    result = make(tmp_path / "bug", "run", on=oclgrind)
    assert "No result was recorded" in result.stdout
    assert "PASS" not in result.stdout


def test_text_from_a_capture_stays_text(tmp_path, oclgrind):
    odd = '*/ "); exit(9); ??/ \\ %s $(shell false) `false` \'é/../../x'
    with craft.editing(tmp_path / "run.db") as db:
        for sql in ("UPDATE device SET name = ?1, driver_version = ?1",
                    "UPDATE kernel SET name = ?1",
                    "UPDATE parameter SET name = ?1, type_name = ?1",
                    "UPDATE build SET requested = ?1 || char(10, 27, 55)"):
            db.execute(sql, [odd])
        name = odd.replace("/../..", "")
        db.execute("UPDATE build SET directory = '/' || ?", [name])
        for role, start in ("file", "/"), ("header", "h"):
            db.execute("UPDATE build_input SET name = ? WHERE role = ?",
                       [f"{start}{name}.h", role])
    for form in "c", "npy":
        export(tmp_path / "run.db", form, tmp_path / form, "--launches", 0)
    assert {path.name for path in tmp_path.iterdir()} == {"run.db", "c", "npy"}
    assert all(path.is_file() for path in (tmp_path / "npy").iterdir())
    assert "\x1b" not in (tmp_path / "c/README").read_text()
    assert "false" not in (tmp_path / "c/Makefile").read_text()
    # Such options and names can crash a driver, so it must not get that far.
    (tmp_path / "c/object1.cl").unlink()
    result = make(tmp_path / "c", "run", on=oclgrind, status=2)
    assert f"Recorded: {odd}, driver {odd}\n" in result.stdout
    assert "cannot read object1.cl" in result.stderr
