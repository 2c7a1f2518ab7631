"""The ways in which code reaches a runtime."""

import shutil

import pytest

import harness
from recording import (Capture, advanced, counting, digest, digests, on,
                       only_on, run_bare)

KERNEL = """
kernel void advance(global uint *a)
{
    a[get_global_id(0)] = a[get_global_id(0)] * STEP + 1;
}
"""


def builds(capture, column):
    return capture.column(f"SELECT {column} FROM builds ORDER BY build")


def with_factors(*factors):
    return [digest(advanced(counting(), factor=factor)) for factor in factors]


@on("oclgrind")
def test_source_in_several_strings(scenario, tmp_path):
    capture = scenario("building", "strings")
    capture.assert_faithful(1)
    source, = builds(capture, "source")
    assert source.endswith("*a){ a[get_global_id(0)] *= FACTOR; }")

    edited = tmp_path / "edited.cl"
    edited.write_text(source.replace("*=", "+="))
    assert capture.verdicts("--source", edited) == ["diverged"]


# The source's first lines, its options, and the files, under {root}. The
# application runs in {root}/work.
INCLUDES = {
    "nested": ('#include "a.h"', "-I {root}/inc", {
        "inc/a.h": '#include "sub/b.h"',
        "inc/sub/b.h": '#include "c.h"',
        "inc/sub/c.h": "#define STEP 7"}),
    "relative": ("#include <a.h>", "-Iinc", {
        "work/inc/a.h": "#define STEP 7"}),
    "absolute": ('#include "{root}/inc/a.h"', "", {
        "inc/a.h": "#define STEP 7"}),
    "macro": ("#define QUOTE(x) #x\n#define NAME(x) QUOTE(x.h)\n"
              "#include NAME(WHICH)", "-DWHICH=a -I {root}/inc", {
                  "inc/a.h": "#define STEP 7"}),
    "macro-in-options": ("#include HEADER", "-DHEADER=<a.h> -I {root}/inc", {
        "inc/a.h": "#define STEP 7"}),
    "parent": ('#include "empty/../../b.h"', "-I ../inc/sub", {
        "inc/sub/empty/unrelated.txt": "",
        "inc/b.h": "#define STEP 7"}),
    "shadowed": ("#include <a.h>", "-I {root}/first -I {root}/second", {
        "first/a.h": "#include_next <a.h>\n#define STEP (BASE + 2)",
        "second/a.h": "#define BASE 5"}),
    "circular": ('#if 0\n#include "missing.h"\n#endif\n# include "a.h"',
                 "-I {root}/inc", {
                     "inc/a.h": '#ifndef STEP\n#define STEP 7\n'
                                '#include "b.h"\n#endif',
                     "inc/b.h": '#include "a.h"'}),
}


def write_files(root, files):
    (root / "work").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")


def record_including(scenario, root, name, *more, action="given", **options):
    head, flags, files = INCLUDES[name]
    write_files(root, files)
    options.setdefault("cwd", root / "work")
    return scenario("building", action, head.format(root=root) + KERNEL,
                    flags.format(root=root), *more, **options)


# Each takes three builds, which only Oclgrind does quickly.
@pytest.mark.parametrize("runtime, name", dict.fromkeys([
    *(("oclgrind", name) for name in INCLUDES),
    *((harness.DEFAULT_RUNTIME, name) for name in ("absolute", "parent"))]))
def test_included_files_are_not_needed_again(scenario, tmp_path, name):
    root = tmp_path / "tree"
    capture = record_including(scenario, root, name)
    assert capture.outputs() == with_factors(7)
    shutil.rmtree(root)
    capture.assert_replays(1)


@on("intel")
@pytest.mark.parametrize("name", ["nested", "absolute"])
def test_later_changes_to_a_header_are_ignored(scenario, tmp_path, name):
    capture = record_including(scenario, tmp_path, name)
    write_files(tmp_path, {"inc/a.h": "#define STEP 9"})
    capture.assert_replays(1)


def test_includes_follow_the_current_directory(scenario, tmp_path):
    root = tmp_path / "tree"
    capture = record_including(scenario, root, "relative", root / "work",
                               action="changed-directory", cwd=tmp_path)
    shutil.rmtree(root)
    capture.assert_replays(1)


def test_a_header_changes_between_two_builds(tmp_path):
    write_files(tmp_path, {"a.h": "#define STEP 7", "b.h": "#define STEP 9"})
    capture = Capture(harness.record(
        tmp_path / "run.db", harness.program("building"), "given",
        '#include "a.h"' + KERNEL, f"-I {tmp_path}", tmp_path / "b.h",
        tmp_path / "a.h", env={"CUDA_CACHE_DISABLE": 1}))
    assert capture.outputs() == with_factors(7, 9)
    capture.assert_replays(2)


@on("oclgrind", "intel", "rusticl")
def test_compile_and_link(scenario):
    capture = scenario("building", "linked")
    capture.assert_faithful(1)
    assert capture.outputs() == [digest(counting() * 3 + 210)]
    assert builds(capture, "step") == ["compile", "compile", "link"]
    assert builds(capture, "requested") == ["-DEXTRA=10", "-DEXTRA=200", None]


@only_on("intel")
def test_a_library(scenario):
    capture = scenario("building", "library")
    capture.assert_faithful(1)
    assert builds(capture, "requested")[2:] == ["-create-library", None]


@on("oclgrind", "intel")
@pytest.mark.parametrize("name", ["build-callback", "link-callback"])
def test_a_callback_makes_the_kernel(scenario, name):
    scenario("building", name).assert_replays(1)


@on("oclgrind", "intel")
def test_a_rebuild_with_other_options(scenario):
    capture = scenario("building", "rebuilt")
    assert capture.outputs() == with_factors(3, 7)
    capture.assert_replays(2)


@on("intel")
def test_a_refused_rebuild_changes_nothing(scenario):
    scenario("building", "refused-rebuild").assert_replays(1)


@on("oclgrind")
def test_a_failed_build_keeps_its_log(scenario):
    capture = scenario("building", "failed")
    assert builds(capture, "status") == [-11, 0]
    assert "not mended" in builds(capture, "log")[0]
    capture.assert_replays(1)


def test_kernels_made_all_at_once(scenario):
    capture = scenario("building", "all-kernels")
    capture.assert_faithful(2)
    assert set(capture.column("SELECT kernel FROM launches")) == {
        "add", "flip"}


@on("intel")
def test_a_clone_has_arguments_of_its_own(scenario):
    capture = scenario("building", "cloned")
    assert capture.outputs() == digests(counting(3), counting(63),
                                        counting(963))
    capture.assert_replays(3)


@on("oclgrind", "intel")
def test_reused_handles(scenario):
    capture = scenario("building", "reused-handles")
    capture.assert_faithful(8)
    assert capture.column("SELECT kernel FROM launches ORDER BY launch") == [
        "advance", "flip"] * 4
    assert len(set(capture.accesses("memory"))) == 8


@only_on("intel", "pocl7")
def test_program_scope_variables_accuse_nobody(scenario):
    capture = scenario("building", "program-variable")
    for selection in [], ["--launches", "2"]:
        report = capture.replay(*selection, status=(0, 2))
        assert report["launches"]
        for launch in report["launches"]:
            assert launch["verdict"] == "identical" or (
                launch["verdict"] == "skipped" and "variable" in str(launch))


@on("oclgrind", "intel")
@pytest.mark.parametrize("name", ["reloaded", "reloaded-object"])
def test_a_binary_is_traced_to_its_source(scenario, name):
    capture = scenario("binaries", name)
    assert "binary" in builds(capture, "form")
    capture.assert_faithful(1)


@on("oclgrind")
def test_a_binary_from_an_earlier_process(tmp_path, runtime):
    harness.record(tmp_path / "run.db", "sh", "-ec",
                   '"$0" save b; "$0" load b', harness.program("binaries"),
                   cwd=tmp_path, on=runtime)
    (tmp_path / "run.db").unlink()
    Capture(tmp_path / "run.2.db", runtime).assert_faithful(1)


@pytest.mark.parametrize("runtime, other", [
    (harness.DEFAULT_RUNTIME, "oclgrind"), ("intel", "pocl")])
def test_a_binary_of_unknown_source(scenario, tmp_path, runtime, other):
    binary = tmp_path / "binary"
    run_bare(harness.program("binaries"), "save", binary, on=runtime)
    capture = scenario("binaries", "load", binary)
    binary.unlink()
    capture.assert_replays(1)
    for side in (["--add-flags", "-DFACTOR=5"],
                 ["--icd", harness.runtime(other).icd]):
        launch, = capture.replay(*side, status=2)["launches"]
        assert launch["verdict"] == "skipped"
        assert "binary" in str(launch)


@only_on("intel", "pocl7")
@pytest.mark.parametrize("name, factor", [
    ("spirv", 4), ("spirv-extension", 4), ("specialised", 9)])
def test_spirv(scenario, spirv, name, factor):
    capture = scenario("binaries", name, spirv)
    assert capture.outputs() == with_factors(factor)
    assert builds(capture, "form") == ["il"]
    capture.assert_replays(1)
    assert capture.verdicts("--icd", harness.runtime("oclgrind").icd) == [
        "skipped"]
