"""Libraries and layers in the application's process.

Oclgrind serves where any runtime would, since it builds fastest.
"""

import pytest

from auditing import (OUT_OF_ORDER, PROFILING, application, audit, changes,
                      layering, preloading, record_under, unobserved)
from harness import (SHIM, assert_identical, cldiverge, preload, program,
                     record, replay, run, run_preloaded)

TOOLS = {"library": (preloading, "PRELOAD", "libmeddling_preload.so"),
         "layer": (layering, "LAYER", "libmeddling_layer.so")}
PREFIX = "#define FACTOR 5\n"

on_either_side = pytest.mark.parametrize("inside", [True, False],
                                         ids=["inside", "outside"])


@on_either_side
@pytest.mark.parametrize("level", TOOLS)
def test_all_that_a_tool_changes_is_laid_to_it(tmp_path, oclgrind, level,
                                               inside):
    tool, name, library = TOOLS[level]
    capture = record_under(
        tmp_path / "run.db", tool(),
        application(tmp_path, "-DA -cl-mad-enable -w"), inside, on=oclgrind,
        env={f"{name}_ADD": "-cl-opt-disable -D X=1",
             f"{name}_CUT": "-cl-mad-enable", f"{name}_PREFIX": PREFIX,
             f"{name}_QUEUE": PROFILING})
    report = audit(capture)

    build, = report["builds"]
    queue, = report["queues"]
    assert build["requested"] == "-DA -cl-mad-enable -w"
    assert build["effective"] == "-DA -w -cl-opt-disable -D X=1"
    assert changes(report) == [("-cl-opt-disable", level), ("-D X=1", level)]
    assert changes(report, "removed") == [("-cl-mad-enable", level)]
    assert build["source_changed"]
    assert build["source"]["diff"].startswith(f"@@ -1,3 +1,4 @@\n+{PREFIX}")
    assert (queue["property"], queue["added"]) == ("profiling", True)
    flags = build["injected"] + build["removed"]
    for change in *flags, build["source"], queue:
        assert change["by"].endswith(str(program(library)))
    assert report["complete"]


@pytest.fixture(scope="module")
def crowded(tmp_path_factory, oclgrind):
    """A library, a layer and a variable all add something."""
    folder = tmp_path_factory.mktemp("crowded")
    return record_under(
        folder / "run.db", (*preloading(), *layering()),
        application(folder, "-w"), on=oclgrind,
        env={"PRELOAD_ADD": "-cl-opt-disable", "PRELOAD_QUEUE": PROFILING,
             "LAYER_ADD": "-DLAYERED", "LAYER_PREFIX": PREFIX,
             "OCLGRIND_BUILD_OPTIONS": "-DVARIED"})


def test_tools_at_several_levels_are_told_apart(crowded):
    report = audit(crowded)
    assert changes(report) == [("-cl-opt-disable", "library"),
                               ("-DLAYERED", "layer"),
                               ("-DVARIED", "variable")]
    assert report["builds"][0]["source"]["level"] == "layer"
    assert report["queues"][0]["level"] == "library"


def test_the_text_fits_a_screen_and_leads_on(crowded):
    lines = cldiverge("audit", crowded, status=1).stdout.splitlines()
    assert "1 of 1 build did not go as the application asked" in lines[0]
    assert any(line.startswith("  added -cl-opt-disable, which turns off")
               for line in lines)
    assert f"      +{PREFIX.strip()}" in lines
    assert len(lines) <= 24
    assert lines[-1] == f"Next: cldiverge replay {crowded} --without-injected"


def test_replay_with_and_without_what_was_injected(crowded, oclgrind):
    report = replay(crowded, on=oclgrind)
    assert_identical(report)
    assert "what a tool made of it" in report["notes"][1]

    report = replay(crowded, "--without-injected", on=oclgrind, status=1,
                    env={"OCLGRIND_BUILD_OPTIONS": "-DFACTOR=9"})
    assert [each["flags"] for each in report["programs"]] == ["-w"]
    assert report["first_divergence"]["max_abs"] == 255 * (5 - 3)


def test_tools_that_change_nothing_are_only_listed(tmp_path, oclgrind):
    capture = record_under(tmp_path / "run.db", (*preloading(), *layering()),
                           application(tmp_path, "-w"), on=oclgrind)
    report = audit(capture, status=0)
    assert not report["changed"]
    assert "libmeddling_preload.so" in report["levels"]["library"]["text"]
    assert "libmeddling_layer.so" in report["levels"]["layer"]["text"]


@on_either_side
def test_a_layer_under_an_application_that_uses_dlopen(tmp_path, oclgrind,
                                                       inside):
    capture = record_under(
        tmp_path / "run.db", layering(keeps=False),
        (program("dlopened"), "libOpenCL.so.1"), inside, on=oclgrind,
        env={"LAYER_ADD": "-DX", "LAYER_PREFIX": PREFIX})
    report = audit(capture)
    assert changes(report) == [("-DX", "layer")]
    assert report["builds"][0]["source"]["level"] == "layer"
    assert report["complete"]


def test_a_library_given_to_env(tmp_path, oclgrind):
    library = preload(program("libmeddling_preload.so"))
    capture = record(tmp_path / "run.db", "env", "PRELOAD_ADD=-DX",
                     f"LD_PRELOAD={library}", *application(tmp_path),
                     on=oclgrind)
    assert changes(audit(capture)) == [("-DX", "library")]


def test_a_library_that_displaces_the_shim(tmp_path, oclgrind):
    command = application(tmp_path, "-w")
    capture = record_under(tmp_path / "run.db", preloading(keeps=False),
                           command, on=oclgrind, env={"PRELOAD_ADD": "-DX"})
    assert unobserved(audit(capture, status=2)) == ["library"]
    text = cldiverge("audit", capture, status=2).stdout
    assert "could not be observed" in text
    assert "nothing was injected" not in text

    plain = record(tmp_path / "plain.db", *command, on=oclgrind)
    added, = audit(capture, plain)["builds"][0]["baseline"]["added"]
    assert added["flag"] == "-DX"
    assert "libmeddling_preload.so" in added["by"]


def test_a_layer_in_front_of_a_shim_that_is_only_a_layer(tmp_path, oclgrind):
    capture = tmp_path / "run.db"
    run(*application(tmp_path), on=oclgrind, env={
        "OPENCL_LAYERS": f"{SHIM}:{program('libmeddling_layer.so')}",
        "CLDIVERGE_OUTPUT": capture})
    assert unobserved(audit(capture, status=2)) == ["layer"]


def test_the_drivers_report_stands_in_for_the_layer(tmp_path, pocl):
    capture = tmp_path / "run.db"
    run_preloaded(
        capture, *preloading(),
        *application(tmp_path, "-cl-mad-enable -DN=1")[:-1], on=pocl,
        env={"PRELOAD_ADD": "-g -cl-denorms-are-zero -DN=2",
             "PRELOAD_CUT": "-cl-mad-enable", "PRELOAD_QUEUE": OUT_OF_ORDER})
    report = audit(capture)
    assert changes(report) == [(flag, "library") for flag in
                               ("-g", "-cl-denorms-are-zero", "-DN=2")]
    assert changes(report, "removed") == [("-cl-mad-enable", "library")]
    assert report["queues"][0]["property"] == "out-of-order execution"


def test_compiles_and_links(tmp_path, oclgrind):
    capture = record_under(
        tmp_path / "run.db", preloading(), (program("building"), "linked"),
        on=oclgrind,
        env={"PRELOAD_ADD": "-DX", "PRELOAD_LINK": "-cl-no-signed-zeros"})
    added = {(build["step"], change["flag"])
             for build in audit(capture)["builds"]
             for change in build["injected"]}
    assert added == {("compile", "-DX"), ("link", "-cl-no-signed-zeros")}
