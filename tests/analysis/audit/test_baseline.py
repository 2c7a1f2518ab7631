"""Grouping, two captures compared, and the command line."""

import pytest

import craft
from auditing import (PROFILING, SOURCE, application, audit, preloading,
                      record_under)
from harness import (assert_trouble, cldiverge, program, record,
                     record_scenario)

OTHER = "kernel void other(global uint *a) { a[0] = 1; }\n"


@pytest.fixture(scope="module")
def plain(tmp_path_factory, oclgrind):
    folder = tmp_path_factory.mktemp("plain")
    return record(folder / "plain.db", *application(folder, "-w -DN=1"),
                  on=oclgrind)


def test_identical_builds_are_grouped(tmp_path, oclgrind):
    one, two = tmp_path / "one.cl", tmp_path / "two.cl"
    one.write_text(SOURCE)
    two.write_text(OTHER)
    capture = record(tmp_path / "run.db", program("launcher"), one, one, two,
                     "=-w", one, "=", one, on=oclgrind,
                     env={"OCLGRIND_BUILD_OPTIONS": "-DX"})
    assert [build["builds"] for build in audit(capture)["builds"]] == [
        [1, 2, 5], [3], [4]]
    text = cldiverge("audit", capture, status=1).stdout
    assert text.count("added -DX") == 1
    assert "1-3, 5: build with no flags" in text


def test_a_run_is_like_itself(plain):
    assert not audit(plain, plain, status=0)["baseline"]["differs"]


def test_what_a_tool_changed_shows_from_either_side(tmp_path, plain, oclgrind):
    capture = record_under(
        tmp_path / "run.db", preloading(), application(tmp_path, "-w -DN=1"),
        on=oclgrind, env={"PRELOAD_ADD": "-DX", "PRELOAD_QUEUE": PROFILING})
    report = audit(capture, plain)
    added, = report["builds"][0]["baseline"]["added"]
    assert (added["flag"], added["level"]) == ("-DX", "library")
    assert [(each["subject"], each["value"])
            for each in report["baseline"]["differences"]] == [
                ("profiling", "on")]

    removed, = audit(plain, capture)["builds"][0]["baseline"]["removed"]
    assert removed["by"] == f"{added['by']} in the baseline"
    text = cldiverge("audit", plain, capture, status=1).stdout
    assert "only the baseline has -DX" in text


def test_the_applications_own_changes_are_no_injection(tmp_path, plain,
                                                       oclgrind):
    extra = tmp_path / "extra.cl"
    extra.write_text(OTHER)
    launcher, *steps = application(tmp_path, "-D N=2 -w",
                                   SOURCE.replace("3", "4"))
    capture = record(tmp_path / "run.db", launcher, extra, "other", *steps,
                     on=oclgrind)
    unpaired, build = audit(capture, plain)["builds"]
    pair = build["baseline"]
    assert unpaired["baseline"] is None
    assert build["injected"] == [] and not build["source_changed"]
    assert [(change["flag"], change["by"])
            for change in pair["added"] + pair["removed"]] == [
                ("-D N=2", "the application"), ("-DN=1", "the application")]
    assert "-#define FACTOR 3\n+#define FACTOR 4\n" in pair["source"]["diff"]

    left, = audit(plain, capture)["baseline"]["unpaired"]
    assert left["kernels"] == ["other"]


def test_a_tool_is_not_blamed_for_the_applications_edit(tmp_path, plain,
                                                        oclgrind):
    old, new = (record_under(
        tmp_path / f"{factor}.db", preloading(),
        application(tmp_path, "-w -DN=1", SOURCE.replace("3", factor)),
        on=oclgrind, env={"PRELOAD_PREFIX": "#define X\n"}) for factor in "34")

    def culprit(*captures):
        return audit(*captures)["builds"][0]["baseline"]["source"]["by"]

    assert culprit(new, old) == "the application"
    assert culprit(new, plain) == f"{culprit(old, plain)} and the application"


@pytest.mark.long
def test_another_specialisation_constant(tmp_path, spirv, intel):
    capture = record_scenario(tmp_path, "binaries", "specialised", spirv,
                              on=intel)
    other = tmp_path / "other.db"
    with craft.editing(other, original=capture) as db:
        db.execute("UPDATE build_input SET reference = 2"
                   " WHERE role = 'constant'")
    difference, = audit(other, capture,
                        "--no-probe")["baseline"]["differences"]
    assert (difference["value"], difference["baseline"]) == (
        "2=0x00000009", "1=0x00000009")


def test_an_edited_header(tmp_path, oclgrind):
    header = tmp_path / "factor.h"
    command = application(tmp_path, source=f'#include "{header}"\n{SOURCE}')
    captures = []
    for factor in 4, 5:
        header.write_text(f"#define FACTOR {factor}\n")
        captures.append(record(tmp_path / f"{factor}.db", *command,
                               on=oclgrind))
    pair = audit(*captures)["builds"][0]["baseline"]
    assert pair["changed_files"] == [str(header)]


def test_a_saved_replay_against_its_capture(tmp_path, plain, oclgrind):
    saved = tmp_path / "saved.db"
    cldiverge("replay", plain, "--as", "debugger", "-o", saved, on=oclgrind)
    added, = audit(saved, plain)["builds"][0]["baseline"]["added"]
    assert (added["flag"], added["by"]) == ("-cl-opt-disable", "the replay")


@pytest.mark.parametrize("sql", [
    "UPDATE build SET requested = ?1, passed = '-D \"' || ?1, reported = NULL",
    "INSERT INTO variable VALUES (1, 1, 'cldiverge:probe', '1 ' || ?1)",
    "INSERT INTO variable VALUES (1, 1, 'POCL_LLVM_CPU_NAME', ?1)",
    "INSERT INTO variable VALUES (1, 1, 'cldiverge:layer', ?1),"
    " (1, 2, 'cldiverge:replaced', '1 x'), (1, 3, 'cldiverge:probe', NULL)"])
def test_escape_codes_are_shown_harmless(tmp_path, sql):
    capture = tmp_path / "crafted.db"
    with craft.editing(capture) as db:
        db.execute("UPDATE device SET platform = ?",
                   ["Portable Computing Language"])
        db.execute(sql, ["\033[2J"])
    for options in (), (capture, "--verbose"):
        text = cldiverge("audit", capture, *options, status=(0, 1, 2)).stdout
        assert "\\x1b[2J" in text and "\033" not in text
    assert audit(capture, status=(0, 1, 2))["builds"]


def test_bad_command_lines(tmp_path, plain):
    missing = tmp_path / "missing"
    for words, cause in (((), "no capture"), ((plain,) * 3, "at most one"),
                         ((plain, missing), missing),
                         ((plain, "--icd", missing), "--icd")):
        assert_trouble(cldiverge("audit", *words, status=2), cause)
