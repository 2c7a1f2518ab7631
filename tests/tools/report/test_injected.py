"""With no SIDE option, a run that a tool changed meets the run without."""

import pytest

from harness import (CLDIVERGE, cldiverge, preload, program, record,
                     record_scenario, run)
from kernels import PRELUDE, record_kernels
from reporting import report

FAST = "-cl-fast-relaxed-math"
SOURCE = PRELUDE + "kernel void k(global uint *a) { a[I] *= FACTOR; }"
ON = {"on": "oclgrind"}
VARIABLE = "OCLGRIND_BUILD_OPTIONS"


def verdict(capture, *options, status=1, **settings):
    return report(capture, "--json", "--no-explain", *options, status=status,
                  **settings).result.json["verdict"]


@pytest.mark.parametrize("name, variable, value", [
    ("pocl", "POCL_EXTRA_BUILD_FLAGS", FAST),
    ("intel", "CL_CONFIG_USE_FAST_RELAXED_MATH", 1)])
def test_a_drivers_variable(tmp_path, request, name, variable, value):
    on, env = request.getfixturevalue(name), {variable: value}
    capture = record(tmp_path / "run.db", program("quotients"), "",
                     tmp_path / "quotients", on=on, env=env)
    assert verdict(capture, on=on) == "diverged"
    assert verdict(capture, on=on, env=env) == "diverged"


@pytest.mark.parametrize("now", [None, "-DFACTOR=4", "-DOTHER"])
@pytest.mark.parametrize("mode", [[], ["--light"]], ids=["full", "light"])
def test_the_page_and_explain_name_the_flag(tmp_path, mode, now):
    capture = record_kernels(tmp_path, SOURCE, "k*2", flags=mode,
                             env={VARIABLE: "-DFACTOR=4"}, **ON)
    page = report(capture, "--device", "oclgrind", env={VARIABLE: now})
    assert page.data["summary"]["diverged"] == 2
    assert "without what was injected" in page.result.stdout
    explained = cldiverge("explain", capture, "--json", status=1,
                          env={VARIABLE: now}, **ON).json
    for finding, in page.data["findings"], explained["findings"]:
        assert finding["flags"] == ["-DFACTOR=4"]
        assert VARIABLE in finding["verdict"]


@pytest.mark.parametrize("flags, change", [
    ("", {"LAYER_ADD": "-DFACTOR=4"}),
    ("-DFACTOR=4", {"LAYER_CUT": "-DFACTOR=4"}),
    ("", {"LAYER_PREFIX": "#define FACTOR 4\n"})])
def test_a_layer(tmp_path, flags, change):
    env = {"OPENCL_LAYERS": program("libmeddling_layer.so"), **change}
    capture = record_kernels(tmp_path, SOURCE, f"={flags}", "k", env=env, **ON)
    assert verdict(capture, env=env) == "diverged"
    assert verdict(capture, "--with-injected", status=0) == "identical"


def test_a_flag_that_only_the_compile_step_got(tmp_path, pocl):
    capture = record_scenario(tmp_path, "building", "linked", on=pocl,
                              env={"POCL_EXTRA_BUILD_FLAGS": "-DEXTRA=11"})
    assert verdict(capture, on=pocl) == "diverged"


def test_a_harmless_injection_passes(tmp_path):
    capture = record_kernels(tmp_path, SOURCE, "k", env={VARIABLE: "-DUNUSED"},
                             **ON)
    assert verdict(capture, status=0) == "identical"


def test_a_tool_that_came_before_the_shim_may_remain(tmp_path):
    (tmp_path / "k.cl").write_text(SOURCE)
    library = preload(program("libmeddling_preload.so"))
    run(CLDIVERGE, "record", "-o", tmp_path / "run.db", "--", "sh", "-c",
        f'LD_PRELOAD="{library}" exec "$@"', "sh", program("launcher"),
        tmp_path / "k.cl", "k", env={"PRELOAD_ADD": "-DFACTOR=4"}, **ON)
    assert verdict(tmp_path / "run.db", "--without-injected",
                   status=2) == "skipped"
