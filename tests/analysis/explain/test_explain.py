"""The command as a whole: its output, its limits and unusual captures."""

import importlib.util
import subprocess

import numpy as np
import pytest

import craft
import harness
from explaining import (AMPLE, FOLDER, Case, explain, record_case,
                        record_source)
from harness import assert_trouble, cldiverge

ON = {"on": "oclgrind"}
TWO_KERNELS = """#ifndef GAIN
#define GAIN 2
#endif
kernel void scale(global float *a) { a[get_global_id(0)] *= GAIN; }
kernel void shift(global float *a) { a[get_global_id(0)] += GAIN; }
kernel void plain(global float *a) { a[get_global_id(0)] += 1; }
"""
SUMS = """kernel void k(global float *out, global const float *in, float unit)
{
    float sum = 0;
    for (int j = 0; j < 64; j++)
        sum += in[get_global_id(0) * 64 + j] * unit;
    out[get_global_id(0)] = sum;
}
"""


def record_text(folder, text, steps, **options):
    (folder / "k.cl").write_text(text)
    return record_source(folder, folder / "k.cl", steps, **{**ON, **options})


def only(report):
    finding, = report["findings"]
    return finding


@pytest.fixture(scope="module")
def three_kernels(tmp_path_factory):
    steps = "floats:16 run:plain:16:4:b0 " + 3 * (
        "run:scale:16:4:b0 run:shift:16:4:b0 ") + "read:0"
    return record_text(tmp_path_factory.mktemp("three"), TWO_KERNELS, steps)


def test_launches_with_one_cause_are_one_finding(three_kernels):
    report = explain(three_kernels, "--add-flags", "-w -DGAIN=3", **ON)
    assert [(f["kernel"], f["launch"], f["launches"], f["flags"],
             f["remedy"]["launches"]) for f in report["findings"]] == [
        ("scale", 1, 3, ["-DGAIN=3"], 3), ("shift", 2, 3, ["-DGAIN=3"], 3)]
    assert report["summary"]["compared"] == 7
    assert report["summary"]["differing"] == 6


def test_text_answers_first_and_fits_a_screen(three_kernels):
    lines = cldiverge("explain", three_kernels, "--add-flags", "-DGAIN=3",
                      "--launches", "1-2", *AMPLE, status=1,
                      **ON).stdout.splitlines()
    assert lines[0] == "build-flag: The result changes with -DGAIN=3."
    assert "scale, launch 1, line 4" in lines[1]
    assert any("bit for bit. (Verified.)" in line for line in lines)
    assert any(line.startswith("Also") and "shift" in line for line in lines)
    assert len(lines) <= 24 and max(map(len, lines)) <= 100


def test_a_tolerance_leaves_nothing_to_explain(three_kernels):
    result = cldiverge("explain", three_kernels, "--add-flags", "-DGAIN=3",
                       "--launches", "2", "--abs", "1.5", *AMPLE, **ON)
    assert result.stdout.startswith("No finding: ")


def test_what_the_time_did_not_reach_is_not_called_sound(three_kernels):
    report = explain(three_kernels, "--budget", "1e-6", status=2, **ON)
    assert not report["findings"] and not report["complete"]
    assert report["out_of_time"] and report["summary"]["unreached"] == 7


def test_a_build_that_fails_is_trouble(three_kernels):
    report = explain(three_kernels, "--add-flags", "-DGAIN=)", "--launches",
                     "1", status=2, **ON)
    assert not report["findings"] and report["summary"]["skipped"] == 1
    assert "the build failed" in report["not_examined"][0]


@pytest.mark.parametrize("arguments, word", [
    (("--budget", "0"), "--budget"), (("--budget", "soon"), "--budget"),
    (("--kernel", "absent"), "no launch"), (("b.db", "c.db"), "two"),
    (("--device", "absent"), "absent")])
def test_bad_options(three_kernels, arguments, word):
    assert_trouble(cldiverge("explain", three_kernels, *arguments, status=2,
                             **ON), word)


def test_facts_replace_only_facts(three_kernels, tmp_path):
    other = tmp_path / "other.db"
    other.write_bytes(three_kernels.read_bytes())
    assert_trouble(cldiverge("explain", "--write-facts", other, three_kernels,
                             status=2, **ON), "not a file of facts")
    assert other.read_bytes() == three_kernels.read_bytes()
    for _ in range(2):
        explain(three_kernels, "--kernel", "plain", "--write-facts",
                tmp_path / "facts.json", status=0, **ON)


def test_an_injected_flag_needs_no_other_side(tmp_path):
    capture = record_text(tmp_path, TWO_KERNELS, "floats:4 run:scale:4:4:b0",
                          env={"OCLGRIND_BUILD_OPTIONS": "-DGAIN=5"})
    finding = only(explain(capture, **ON))
    assert (finding["cause"], finding["flags"]) == ("build-flag", ["-DGAIN=5"])
    assert any("OCLGRIND_BUILD_OPTIONS added -DGAIN=5" in text
               for text in finding["evidence"])
    assert finding["verdict"].endswith("OCLGRIND_BUILD_OPTIONS added.")
    assert finding["remedy"]["verified"]
    assert "from adding -DGAIN=5" in finding["remedy"]["text"]


def test_a_patch_applies_and_mends_the_kernel(tmp_path):
    case = Case("race_reduction", "oclgrind")
    patch = only(explain(record_case(tmp_path, case), **ON))["remedy"]["patch"]
    mended = tmp_path / "mended"
    mended.mkdir()
    (mended / "program.cl").write_text(case.path.read_text())
    subprocess.run([harness.need_command("patch"), "-s", "-p0"], cwd=mended,
                   input=patch, text=True, check=True)
    capture = record_source(mended, mended / "program.cl", case.data["steps"],
                            **ON)
    assert not explain(capture, status=0, **ON)["findings"]


def block_sums(folder, unit):
    """Records them; returns the capture and the exact sums."""
    capture = record_text(folder, SUMS, "empty:4 whole:256 "
                          f"run:k:4:4:b0,b1,f{unit} read:0")
    state, terms = 1, []
    for _ in range(256):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        terms.append(int((0.5 + 1.5 * (state >> 11) * 2.0**-53) * 25000))
    return capture, np.reshape(terms, (4, 64)).sum(axis=1) * float(unit)


def test_exact_sums_cannot_be_off_by_rounding(tmp_path):
    capture, sums = block_sums(tmp_path, 1)
    np.savetxt(tmp_path / "host.txt", sums + [0, 0, 3, 0])
    finding = only(explain(capture, "--expect", f"0={tmp_path}/host.txt",
                           **ON))
    assert finding["cause"] == "unexplained"
    assert finding["verdict"].startswith("Rounding cannot explain it")


def test_large_sums_can_be_off_by_rounding(tmp_path):
    capture, sums = block_sums(tmp_path, 1001)
    np.savetxt(tmp_path / "host.txt", sums)
    finding = only(explain(capture, "--expect", f"0={tmp_path}/host.txt",
                           **ON))
    assert finding["cause"] == "math-accuracy" and not finding["guess"]


@pytest.mark.long
@pytest.mark.parametrize("name, cause, is_verified", [
    ("contraction_mad", "contraction", True),
    ("macro_version", "device-macro", True),
    ("denormals_product", "denormals", False),
    ("accuracy_sine", "math-accuracy", False),
    ("bounds_stencil", "out-of-bounds", True)])
def test_without_the_recording_device(tmp_path, pocl, name, cause,
                                      is_verified):
    case = Case(name, "pocl")
    report = explain(record_case(tmp_path, case), **ON)
    finding = report["findings"][0]
    assert not report["recorded_device_present"]
    assert (finding["cause"], finding["remedy"]["verified"]) == (
        cause, is_verified)
    assert (None, finding["line"]) in case.places


@pytest.mark.long
def test_a_customers_compiler_is_outvoted(tmp_path, intel, pocl):
    capture = record_case(tmp_path, Case("miscompile_butterfly", "intel"))
    finding = only(explain(capture, on=pocl))
    assert finding["cause"] == "miscompile" and "Intel" in finding["verdict"]


RUNS_ONE_KERNEL = """
import sys
from host import App, uniform

app = App(sys.argv[1], "-DIMITATE=1")
out = app.empty(256)
app.run("k", (64,), (64,), out, app.image(66, 1, uniform((1, 66, 4))))
app.read(out)
"""
COARSE_FILTER = """
constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR |
    CLK_NORMALIZED_COORDS_FALSE;
static float at(read_only image2d_t in, float x)
{
    x = IMITATE ? rint(x * 256) / 256 : x;
    return read_imagef(in, linear, (float2)(x, 0.5f)).x;
}
kernel void k(global float *slopes, read_only image2d_t in)
{
    int i = get_global_id(0);
    slopes[i] = (at(in, i + 0.7559f) - at(in, i + 0.75f)) / 0.0059f;
}"""
NARROW_IDS = """
kernel void k(global uint *hashes, read_only image2d_t unused)
{
    size_t id = get_global_id(0), mixed = id * 2654435761u;
    hashes[id] = (IMITATE ? mixed & UINT_MAX : mixed) % 1000;
}"""


@pytest.mark.long
@pytest.mark.parametrize("source, device", [
    (COARSE_FILTER, "type = 4"), (NARROW_IDS, "address_bits = 32")],
    ids=["gpu", "narrow"])
def test_no_device_is_outvoted_on_what_is_up_to_it(tmp_path, intel, pocl,
                                                   source, device):
    """The recorded build imitates such a device, and the capture hides it."""
    if not importlib.util.find_spec("pyopencl"):
        pytest.skip("python3-pyopencl is not installed")
    capture = harness.record(
        tmp_path / "run.db", harness.PYTHON, "-c", RUNS_ONE_KERNEL, source,
        on=intel, env={**harness.for_python(intel), "PYTHONPATH": FOLDER})
    causes = []
    for i, change in enumerate(("type = type", device)):
        with craft.editing(tmp_path / f"{i}.db", original=capture) as db:
            db.execute(f"UPDATE device SET {change}")
            db.execute("UPDATE build SET requested = ?1, passed = ?1,"
                       " reported = ?1", ["-DIMITATE=0"])
        causes.append(only(explain(tmp_path / f"{i}.db", on=pocl))["cause"])
    assert causes == ["miscompile", "unexplained"]


def test_a_light_capture_is_replayed_up_to_the_launch(tmp_path):
    capture = record_text(tmp_path, TWO_KERNELS, "floats:16 run:plain:16:4:b0 "
                          "run:scale:16:4:b0", flags=["--light"])
    finding = only(explain(capture, "--add-flags", "-DGAIN=3", "--launches",
                           "1", **ON))
    assert (finding["launch"], finding["flags"]) == (1, ["-DGAIN=3"])


def test_a_long_light_capture_is_compared_whole(tmp_path):
    steps = "floats:16 " + 40 * "run:plain:16:4:b0 " + 3 * (
        "run:scale:16:4:b0 run:plain:16:4:b0 ")
    capture = record_text(tmp_path, TWO_KERNELS, steps, flags=["--light"])
    report = explain(capture, "--add-flags", "-DGAIN=3", **ON)
    finding = only(report)
    assert (finding["launch"], finding["remedy"]["launches"]) == (40, 3)
    assert report["complete"] and report["summary"]["compared"] == 46


def test_a_partial_recording_proves_no_memory_unwritten(tmp_path):
    capture = record_source(
        tmp_path, FOLDER / "correct_cleared_by_kernel.cl",
        "empty:16 floats:16 run:clear:16:4:b0 run:k:16:4:b0,b1 read:0",
        flags=["--kernel", "k"], **ON)
    report = explain(capture, status=0, **ON)
    assert not report["findings"]
    assert any("left launches out" in gap for gap in report["not_examined"])


def test_oclgrinds_own_garbage_accuses_no_image_kernel(tmp_path):
    """What it says of image sizes depends on what its heap holds."""
    capture = record_case(tmp_path, Case("correct_image_width", "oclgrind"))
    for byte in 1, 165:
        report = explain(capture, status=0, env={"MALLOC_PERTURB_": byte},
                         **ON)
        assert not report["findings"] and not report["notes"]


def test_the_fault_that_parts_the_sides_comes_first(tmp_path):
    capture = record_text(tmp_path, """
        kernel void early(global float *a) { a[get_global_id(0)] += 1; }
        kernel void late(global float *a) {
            a[get_global_id(0)] += get_local_size(0);
        }""", "empty:16 floats:16 run:early:16:4:b0 run:late:16:4:b1 read:0")
    report = explain(capture, "--local-size", 8, **ON)
    assert [(f["kernel"], f["cause"]) for f in report["findings"]] == [
        ("late", "work-group-size"), ("early", "uninitialized-memory")]


@pytest.mark.parametrize("flags", [[], ["--light"]])
def test_launches_that_sampling_leaves_are_compared_too(tmp_path, flags):
    capture = record_text(tmp_path, """kernel void k(global int *a) {
        a[1] += ++a[0] == 1999 ? GAIN : 1;
    }""", "zeros:2 " + 3000 * "run:k:1:1:b0 ", build="-DGAIN=1", flags=flags)
    report = explain(capture, "--flags", "-DGAIN=2", **ON)
    assert only(report)["launch"] == 1998
    assert (report["summary"]["compared"], report["summary"]["differing"]) == (
        3000, 1)


@pytest.mark.parametrize("declaration, index, words", [
    ("float own[4] = {0};", "own[i + 2]", "reads element 4 of 4"),
    ("", "0 * wide[i - 1]", "changes with the contents of a guard zone")])
def test_the_evidence_of_a_stray_read(tmp_path, declaration, index, words):
    capture = record_text(tmp_path, f"""
        kernel void k(global double *out, global const double *wide) {{
            int i = get_global_id(0); {declaration}
            out[i] = {index};
        }}""", "doubles:8 doubles:8 run:k:3:1:b0,b1 read:0")
    finding = only(explain(capture, **ON))
    assert finding["cause"] == "out-of-bounds"
    assert any(words in text for text in finding["evidence"])


def sum_with_stray_read(folder, stray):
    capture = record_text(folder, f"""
        kernel void k(global float *out, global const float *part,
                      global volatile const float *table) {{
            float unused = table[{stray}];
            out[0] = part[0] + part[1];
        }}""", "empty:1 empty:2 floats:4 run:k:1:1:b0,b1,b2 read:0")
    return explain(capture, **ON)


def test_a_stray_read_hides_no_use_of_never_written_memory(tmp_path):
    report = sum_with_stray_read(tmp_path, 4)
    assert [finding["cause"] for finding in report["findings"]] == [
        "uninitialized-memory", "out-of-bounds"]


def test_a_read_beyond_the_guard_zones_leaves_a_gap(tmp_path):
    report = sum_with_stray_read(tmp_path, 100000)
    assert only(report)["cause"] == "out-of-bounds"
    assert any("never-written memory" in gap for gap in report["not_examined"])


def test_each_offset_of_a_range_is_examined(tmp_path):
    capture = record_case(tmp_path, Case("bounds_offset_twice", "oclgrind"))
    assert only(explain(capture, **ON))["launch"] == 7


@pytest.mark.long
def test_a_kernel_is_not_blamed_for_what_its_compiler_reads(tmp_path, intel):
    """As miscompiled, silx's backprojection reads stale local memory."""
    if not importlib.util.find_spec("silx"):
        pytest.skip("python3-silx is not installed")
    capture = harness.record(
        tmp_path / "run.db", harness.PYTHON, "-W", "ignore",
        harness.TESTS / "apps/tomography.py", tmp_path / "result.npy",
        on=intel, env=harness.for_python(intel))
    report = explain(capture, "--kernel", "backproj*", on=intel, status=(0, 1),
                     env={"MALLOC_PERTURB_": 165})
    assert report["summary"]["examined"]
    assert all(finding["guess"] or finding["cause"] == "miscompile"
               for finding in report["findings"])


def test_a_wrong_formula_is_told_by_its_elements(tmp_path):
    capture = record_text(tmp_path, """kernel void k(global int *out) {
        int i = get_global_id(0);
        if (i % 4 != 1)
            out[i] = 3 * i;
        else
            out[i] = 6 * i;
    }""", "zeros:16 run:k:16:4:b0 read:0")
    np.savetxt(tmp_path / "host.txt", 3 * np.arange(16))
    finding = only(explain(capture, "--expect", f"0={tmp_path}/host.txt",
                           **ON))
    assert "computes something other than the file" in finding["verdict"]
    assert (finding["line"], finding["line_guessed"]) == (6, True)
    evidence = " ".join(finding["evidence"])
    assert "elements 1 to 13 in steps of 4 are wrong" in evidence
    assert "the same factor, 2" in evidence


@pytest.mark.long
def test_an_argument_that_is_never_used_is_named(tmp_path):
    capture = record_text(tmp_path, """#define SCALED(x) (gain * (x))
    kernel void k(global float *out, float gain, float bias) {
        out[get_global_id(0)] = SCALED(get_global_id(0)); /* No bias. */
    }""", "zeros:16 run:k:16:4:b0,f2,f5 read:0")
    np.savetxt(tmp_path / "host.txt", 2 * np.arange(16) + 5)
    finding = only(explain(capture, "--expect", f"0={tmp_path}/host.txt",
                           **ON))
    assert finding["cause"] == "unexplained"
    assert "is passed bias, which it never" in " ".join(finding["evidence"])


@pytest.mark.long
def test_rounded_inputs_are_traced_to_their_launch(tmp_path):
    case = Case("inherited_cancellation", "pocl")
    finding = only(explain(record_case(tmp_path, case), "--expect",
                           f"out={tmp_path}/want.npy", "--kernel", "subtract",
                           on="pocl"))
    assert not finding["guess"]
    assert "results of launch 0 (square)" in " ".join(finding["evidence"])
