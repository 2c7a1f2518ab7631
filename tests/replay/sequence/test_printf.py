"""What kernels print: `replay` shows it, and compares it."""

import pytest

import craft
from harness import (assert_identical, cldiverge, long, new_folder, replay,
                     runtime)
from kernels import PRELUDE, flag_for_globals, record_kernels
from replaying import verdicts

SOURCE = PRELUDE + r"""
#define SAY(...) printf(__VA_ARGS__)
void tell(uint value) { SAY("value %u\n", value * FACTOR); }
kernel void talk(global uint *a) { if (I < 3) tell(a[I]); }
kernel void plain(global uint *a) { a[I] += 1; }
kernel void guarded(global uint *a) {
    a[I] += 1;
    if (a[I] > 100000 / (FACTOR == 9 ? 1000 : 1)) printf("too large\n");
}
kernel void chatty(global uint *a) {
#ifndef QUIET
    if (!I) printf("\033[2Jhello\n");
#endif
}
kernel void table(global uint *a) {
    if (I < 4) printf("%d: %d\n", (int)I, (int)(FACTOR == 3 ? I : 3 - I));
}
kernel void reversed(global uint *a) {
    printf("%d\n", (int)(FACTOR == 3 ? I : 255 - I));
}
"""
OTHER = ("--add-flags", "-DFACTOR=5")


@pytest.fixture(scope="module")
def capture():
    return record_kernels(new_folder(), SOURCE, "talk", "plain", "guarded",
                          "chatty", "table", "reversed")


def on_an_absent_device(capture, folder):
    with craft.editing(folder / "old.db", original=capture) as db:
        db.execute("UPDATE device SET driver_version = 'older'")
    return folder / "old.db"


def test_the_text_is_shown_and_stays_out_of_the_json(capture):
    result = cldiverge("replay", capture, "--json")
    assert_identical(result.json, 6)
    talk, plain, guarded, *_ = result.json["launches"]
    assert sorted(talk["printed"].splitlines()) == [
        "value 0", "value 3", "value 6"]
    assert "printed" not in plain and "printed" not in guarded
    assert result.stderr == ""
    assert "text in 4 of the launches" in cldiverge("replay", capture).stdout
    text = cldiverge("replay", capture, "-v").stdout
    assert "    value 6\n" in text and "hello" in text and "\033" not in text


def test_lines_count_but_not_their_order(capture):
    report = replay(capture, *OTHER, status=1)
    assert verdicts(report) == ["diverged", "identical", "identical",
                                "identical", "diverged", "identical"]
    text = report["first_divergence"]["text"]
    assert text["reference"]["first"] in ("value 3", "value 6")
    assert text["other"]["first"] in ("value 5", "value 10")
    assert text["other"]["lines"] == 3 and text["other"]["lone_lines"] == 2


@pytest.mark.parametrize("kernel, flags, silent", [
    ("guarded", "-DFACTOR=9", "reference"), ("chatty", "-DQUIET", "other")])
def test_text_on_one_side_only_diverges(capture, kernel, flags, silent):
    report = replay(capture, "--kernel", kernel, "--add-flags", flags,
                    status=1)
    assert report["first_divergence"]["text"][silent]["lines"] == 0


def test_a_printf_that_the_edit_adds_diverges(tmp_path):
    source = "kernel void k(global uint *a) { %s }"
    capture = record_kernels(tmp_path, source % "", "k")
    (tmp_path / "new.cl").write_text(source % r'printf("new\n");')
    result = cldiverge("replay", capture, "--source", tmp_path / "new.cl",
                       status=1)
    assert "printed text: 256 printed lines on one side only" in result.stdout


def test_a_variable_does_not_reach_the_recorded_side(tmp_path, pocl):
    capture = record_kernels(tmp_path, SOURCE, "talk", on=pocl)
    replay(capture, on=pocl, env={"POCL_EXTRA_BUILD_FLAGS": "-DFACTOR=5"},
           status=1)


def test_printing_can_be_ignored_but_not_tolerated(capture):
    assert_identical(replay(capture, *OTHER, "--ignore-printf"))
    report = replay(capture, *OTHER, "--launches", 0, "--abs", 9, status=2)
    assert "tolerance" in report["launches"][0]["reason"]


@pytest.mark.parametrize("flags", [(), ("--add-flags", "-DQUIET")])
def test_without_the_recording_device_silence_proves_nothing(capture, tmp_path,
                                                             flags):
    old = on_an_absent_device(capture, tmp_path)
    report = replay(old, "--launches", "0-3", *flags, status=2)
    assert verdicts(report) == ["skipped", "identical", "skipped", "skipped"]
    assert "recording device is absent" in report["launches"][2]["reason"]
    assert_identical(replay(old, *flags, "--ignore-printf"), 6)


def test_a_printf_that_is_compiled_out_needs_no_recording_device(tmp_path):
    bodies = ["\n#ifdef VERBOSE\nSAY;\n#endif\n", "if (DEBUG) SAY;",
              "if (DEBUG && !I) SAY;", "if (!I && DEBUG > 1) SAY;",
              "if (!DEBUG) a[I]++; else SAY;", "DEBUG ? SAY : 0;",
              "/* printf */", "if (DEBUG) a[I]++; else if (a[I] > 999) SAY;"]
    source = PRELUDE + '#define DEBUG 0\n#define SAY printf("x")\n' + "".join(
        f"kernel void k{i}(global uint *a) {{ a[I]++; {body} }}\n"
        for i, body in enumerate(bodies))
    capture = record_kernels(tmp_path, source,
                             *(f"k{i}" for i in range(len(bodies))))
    report = replay(on_an_absent_device(capture, tmp_path), status=2)
    assert verdicts(report) == ["identical"] * 7 + ["skipped"]


@pytest.mark.parametrize("name", ["oclgrind", "rusticl", long("intel")])
def test_another_driver_is_compared_with_the_recording_one(capture, name):
    elsewhere = ("--icd", runtime(name).icd)
    assert_identical(replay(capture, *elsewhere), 6)
    replay(capture, *elsewhere, *OTHER, "--launches", 0, status=1)


@pytest.mark.parametrize("flags", [(), ("--light",)])
def test_each_launch_gets_its_own_text(tmp_path, flags):
    source = PRELUDE + r"""kernel void count(global uint *a) {
        if (!I) printf("%u\n", a[0] == 20 ? FACTOR : a[0]);
        if (!I) a[0]++;
    }"""
    capture = record_kernels(tmp_path, source, "count*24", flags=flags)
    for more in ((), ("--chain",)):
        report = replay(capture, *OTHER, *more, status=1)
        assert verdicts(report) == [
            "diverged" if i == 20 else "identical" for i in range(24)]
    assert [each["printed"] for each in replay(capture)["launches"]] == [
        f"{3 if i == 20 else i}\n" for i in range(24)]


def test_the_recorded_side_keeps_program_scope_variables(tmp_path, pocl):
    source = PRELUDE + r"""global uint total = 0;
    kernel void add(global uint *a) {
        if (!I) total += FACTOR;
        if (!I && a[0]++ == 2) printf("%u\n", total);
    }"""
    capture = record_kernels(tmp_path, source, "=" + flag_for_globals(on=pocl),
                             "add*3", on=pocl)
    assert_identical(replay(capture, on=pocl), 3)
    report = replay(capture, *OTHER, on=pocl, status=1)
    text = report["first_divergence"]["text"]
    assert (text["reference"]["first"], text["other"]["first"]) == ("9", "15")


def test_a_reproducer_says_that_it_checks_no_text(capture, tmp_path):
    for kernel in ("talk", "plain"):
        result = cldiverge("export", capture, "--kernel", kernel, "--format",
                           "c", "-o", tmp_path / kernel)
        assert ("checks memory alone" in result.stdout) == (kernel == "talk")


def test_repeated_runs_must_print_the_same(capture, tmp_path, pocl):
    assert_identical(replay(capture, "--repeat", 3), 6)
    # The clock is all that differs between two runs on one processor.
    source = PRELUDE + r"""kernel void k(global uint *a) {
        if (!I) printf("%d\n", (int)(__builtin_readcyclecounter() >> 8) & 1);
    }"""
    report = replay(record_kernels(tmp_path, source, "k", on=pocl),
                    "--repeat", 40, on=pocl, status=2)
    assert "the text changes from run" in report["launches"][0]["reason"]


def test_shards_carry_the_text(capture, tmp_path):
    for shard in ("0/2", "1/2"):
        cldiverge("replay", capture, *OTHER, "--shard", shard, "--results",
                  tmp_path / "part.%r")
    whole = cldiverge("combine", *tmp_path.glob("part.*"), "--json", "--junit",
                      tmp_path / "all.xml", status=1).json
    assert whole["summary"]["diverged"] == 2
    assert whole["first_divergence"]["text"]["other"]["lone_lines"] == 2
    assert "value 10" in whole["launches"][0]["printed"]
    assert "printed text" in (tmp_path / "all.xml").read_text()


def test_report_and_explain_do_not_pass_other_text(capture, tmp_path):
    cldiverge("report", capture, *OTHER, "--launches", 0, "-o",
              tmp_path / "page.html", status=1)
    assert "value 10" in (tmp_path / "page.html").read_text()
    result = cldiverge("explain", capture, *OTHER, "--launches", 0, "--json",
                       status=2)
    assert "prints other text" in str(result.json["not_examined"])


def test_printing_is_found_in_a_header(tmp_path):
    (tmp_path / "say.h").write_text(r'#define SAY printf("%d\n", FACTOR)')
    source = PRELUDE + '#include "say.h"\nkernel void k(global uint *a) {SAY;}'
    capture = record_kernels(tmp_path, source, f"=-I {tmp_path}", "k")
    replay(capture, *OTHER, status=1)


@pytest.mark.parametrize("statement, reason", [
    (r'printf("%d ", (int)(FACTOR == 3 ? I : 255 - I));', "another order"),
    (r'if (!I) printf("%p\n", a + FACTOR);', "addresses")])
def test_text_that_may_differ_by_chance_accuses_nobody(tmp_path, statement,
                                                       reason):
    source = PRELUDE + "kernel void k(global uint *a) { %s }" % statement
    report = replay(record_kernels(tmp_path, source, "k"), *OTHER, status=2)
    assert reason in report["launches"][0]["reason"]
