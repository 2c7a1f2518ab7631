"""Included files that were edited, added or moved after the recording."""

import shutil

import pytest

from harness import assert_identical, cldiverge, program, record, replay

ON = {"on": "oclgrind"}
FILES = {
    "kernels/k.cl": """#include "outer.h"
#include "sub/value.h"
kernel void k(global uint *a) { a[get_global_id(0)] = INNER + VALUE; }
""",
    "include/outer.h": '#include "value.h"\n',
    "include/value.h": "#define INNER 10\n",
    "include/sub/value.h": "#define VALUE 200\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def tree(tmp_path):
    """A project that was recorded into run.db, beside it."""
    tree = tmp_path / "project"
    write(tree, FILES)
    record(tmp_path / "run.db", program("launcher"), "=-I include",
           "kernels/k.cl", "k", cwd=tree, **ON)
    return tree


def change(tree, *options, cwd):
    """By how much the results differ."""
    report = replay(tree.parent / "run.db", *options, cwd=cwd, status=1, **ON)
    return report["first_divergence"]["max_abs"]


@pytest.mark.parametrize("moves", [False, True], ids=["in place", "copied"])
@pytest.mark.parametrize("name, text, expected", [
    ("include/value.h", "#define INNER 11\n", 1),
    ("include/sub/value.h", "#define VALUE 220\n", 20)])
def test_source_comes_with_its_edited_headers(tree, moves, name, text,
                                              expected):
    if moves:
        tree = shutil.copytree(tree, tree.with_name("checkout"))
    source = tree / "kernels/k.cl"
    assert_identical(replay(tree.parent / "run.db", "--source", source, **ON))
    write(tree, {name: text})
    assert change(tree, "--source", source, cwd="/") == expected
    assert_identical(replay(tree.parent / "run.db", cwd=tree, **ON))


def test_a_header_beside_a_copy_of_the_source(tree):
    write(tree.parent, {"try/k.cl": FILES["kernels/k.cl"],
                        "try/outer.h": "#define INNER 13\n"})
    assert change(tree, "--source", "../try/k.cl", cwd=tree) == 3


def assert_passed_over(report, path):
    launch, = report["launches"]
    assert launch["verdict"] == "skipped"
    assert launch["reason"].endswith(f"not {path}")


def test_a_copy_that_is_older_than_the_recording(tree):
    write(tree.parent, {"try/k.cl": FILES["kernels/k.cl"],
                        "try/outer.h": "#define INNER 13\n"})
    capture = record(tree.parent / "later.db", program("launcher"),
                     "=-I include", "kernels/k.cl", "k", cwd=tree, **ON)
    words = (capture, "--source", tree.parent / "try/k.cl")
    copy = tree.parent / "try/outer.h"
    assert_passed_over(replay(*words, status=2, **ON), copy)
    cldiverge("explain", *words, status=2, **ON)
    write(tree.parent, {"try/outer.h": "#define INNER 13\n"})
    replay(*words, status=1, **ON)


def test_a_copy_that_may_stand_for_either_of_two_headers(tree):
    write(tree.parent, {"try/k.cl": FILES["kernels/k.cl"],
                        "try/value.h": FILES["include/value.h"]})
    words = (tree.parent / "run.db", "--source", tree.parent / "try/k.cl")
    assert_identical(replay(*words, **ON))
    write(tree.parent, {"try/value.h": "#define INNER 11\n"})
    assert_passed_over(replay(*words, status=2, **ON),
                       tree.parent / "try/value.h")


@pytest.mark.parametrize("moves", [False, True], ids=["in place", "copied"])
def test_a_namesake_that_is_passed_over_is_no_pass(tmp_path, moves):
    tree = tmp_path / "project"
    write(tree, {**FILES, "kernels/outer.h": "#define INNER 99\n"})
    record(tmp_path / "run.db", program("launcher"), "=-I include",
           "kernels/k.cl", "k", cwd=tree, **ON)
    if moves:
        tree = shutil.copytree(tree, tree.with_name("checkout"))
    source = tree / "kernels/k.cl"
    report = replay(tmp_path / "run.db", "--source", source, status=2, **ON)
    assert_passed_over(report, tree / "kernels/outer.h")
    write(tree, {"include/outer.h": "#define INNER 12\n"})
    assert change(tree, "--source", source, cwd="/") == 2


def test_an_older_version_comes_with_its_own_header(tmp_path):
    tree = tmp_path / "v1"
    for folder, inner in ("v1", 10), ("v2", 17):
        write(tmp_path / folder, {"k.cl": FILES["kernels/k.cl"],
                                  "outer.h": f"#define INNER {inner}\n",
                                  "sub/value.h": "#define VALUE 0\n"})
    record(tmp_path / "run.db", program("launcher"), "=-I .", "k.cl", "k",
           cwd=tree, **ON)
    assert change(tree, "--source", "../v2/k.cl", cwd=tree) == 7


def test_an_edited_header_reaches_every_program_that_includes_it(tree):
    write(tree, {"kernels/other.cl":
                 FILES["kernels/k.cl"].replace("void k", "void other")})
    record(tree.parent / "two.db", program("launcher"), "=-I include",
           "kernels/k.cl", "k", "kernels/other.cl", "other", cwd=tree, **ON)
    write(tree, {"include/value.h": "#define INNER 11\n"})
    report = replay(tree.parent / "two.db", "--source", tree / "kernels/k.cl",
                    status=1, **ON)
    assert report["summary"]["diverged"] == 2


def test_a_new_header(tree):
    write(tree, {"include/outer.h": '#include "new.h"\n',
                 "include/new.h": "#define INNER 14\n"})
    assert change(tree, "--source", "kernels/k.cl", cwd=tree) == 4


def test_a_new_include_path(tree):
    write(tree, {"first/outer.h": "#define INNER 15\n"})
    assert change(tree, "--flags", "-I first -I include", cwd=tree) == 5


def test_headers_that_are_gone_come_from_the_capture(tree):
    shutil.rmtree(tree / "include")
    report = replay(tree.parent / "run.db", "--source", tree / "kernels/k.cl",
                    **ON)
    assert_identical(report)
    assert "outer.h is not found here" in report["notes"][0]


def test_explain_names_the_edited_header(tree):
    write(tree, {"include/value.h": "#define INNER 11\n"})
    finding, = cldiverge("explain", tree.parent / "run.db", "--source",
                         tree / "kernels/k.cl", "--json", status=1,
                         **ON).json["findings"]
    assert "--source" in finding["verdict"]
    assert finding["place"]["file"] == str(tree / "include/value.h")
