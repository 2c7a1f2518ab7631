"""What nothing wrote is no numerical error, and hides none."""

import pytest

from diffing import captures, column, compare, diff, text
from harness import assert_identical, long

PADDED = "new a 64; new b 96; write a 1; run relay 64 b a;"
REDUCE = ("new a 64; new s {0}; new t 1; write a 1; run sums {1} s a {2};"
          "run sums 1 t s {1}; read t;")


def test_runs_whose_hosts_get_other_garbage_are_not_the_same():
    script = PADDED + "new c 96; copy b c; map c; read b;"
    files = captures(script, script)
    report = diff(*files, status=2)
    assert column(report, "verdict") == ["identical"]
    assert [(read["verdict"], read["unwritten_bytes"])
            for read in report["reads"]] == [("skipped", 128)] * 2
    assert "128 bytes that differ but were never written" in text(
        *files, status=2)
    diff(*files, "--abs", 1, status=2)
    assert_identical(diff(files[0], files[0], status=0), 1)


def test_garbage_that_the_host_does_not_get_is_no_difference():
    script = ("new a 96; new b 96; edit a 0 5; run relay 1 b a; edit a 0 6;"
              "read b 1;")
    assert_identical(compare(script, script, status=0), 1)


@pytest.mark.parametrize("between", ["", "poke b 0 1;", "read b 1;"])
def test_a_map_for_writing_can_fetch_results(between):
    script = PADDED + between + "edit b 0 5;"
    [read] = compare(script, script, status=2)["reads"]
    assert read["unwritten_bytes"] == 128


def test_a_map_that_also_reads_fetches_results_again():
    script = PADDED + "read b 64; revise b 0 5;"
    [read] = compare(script, script, status=2)["reads"]
    assert read["unwritten_bytes"] == 128


def test_a_map_that_fills_a_new_buffer_fetches_nothing():
    script = "new a 96; new b 1; revise a 0 5; run relay 1 b a; read b;"
    assert_identical(compare(script, script, status=0), 1)


def test_a_map_for_writing_fetches_no_results_that_the_host_has():
    script = PADDED + "read b 64; edit b 0 5;"
    assert_identical(compare(script, script, status=0), 1)


@pytest.mark.parametrize("first, second", [
    ("new a 64; renew a 0 5;", "new a 64; renew a 0 5;"),
    ("over a 64; touch a 9 2;", "over a 64; touch a 9 3;"),
], ids=["invalidated", "host-memory"])
def test_bytes_that_the_host_need_not_have_written(first, second):
    rest = "new b 64; run scale {} b a 3; read b 1; read a;"
    report = compare(first + rest.format(1), second + rest.format(1), status=2)
    assert column(report, "verdict") == ["identical"]
    assert [read["verdict"] for read in report["reads"]] == ["skipped"]
    compare(first + rest.format(64), second + rest.format(64), status=1)


@pytest.mark.parametrize("target, shift", [("b", 0), ("c", 0), ("c", 40)])
def test_garbage_stays_garbage_on_a_round_trip(target, shift):
    def script(value):
        return (PADDED + "new c 96; new d 96; write c 0; write d 0;"
                f"amend b {target} {value} {shift}; read {target};"
                f"run relay_too 96 d {target}; read d;")

    report = compare(script(1), script(1), status=2)
    assert column(report, "verdict") == ["identical", "skipped"]
    assert [read["unwritten_bytes"] for read in report["reads"]] == [128] * 3
    first = compare(script(1), script(2), status=1)["first_divergence"]
    assert (first["origin"], first["differing"]) == ("uploaded", 1)


@pytest.mark.parametrize("distance", [1, 2, 7, -3])
def test_garbage_stays_garbage_if_shifted_by_bytes(distance):
    script = PADDED + ("new c 96; new d 96; write d 0;"
                       f"shift b c {distance}; run relay_too 96 d c; read d;")
    report = compare(script, script, status=2)
    assert column(report, "verdict") == ["identical", "skipped"]
    report = compare(script, "build -DFAULT=100;" + script, status=1)
    assert column(report, "verdict") == ["diverged", "diverged"]


def test_a_result_of_garbage_counts_only_if_the_host_gets_it():
    script = PADDED + ("new c 96; new d 96; run scale 96 c b 3;"
                       "run scale 96 d c 3; read d {};")
    report = compare(script.format(64), script.format(64), status=2)
    assert column(report, "verdict") == ["identical", "skipped", "skipped"]
    assert report["reads"] == []
    report = compare(script.format(96), script.format(96), status=1)
    assert report["first_divergence"]["unwritten_arg"] == 1


def test_a_sum_of_garbage_counts_only_if_it_reaches_the_host():
    script = PADDED + ("new s 12; new t 12; run sums 12 s b 8;"
                       "run relay 12 t s; read t {};")
    report = compare(script.format(8), script.format(8), status=2)
    assert column(report, "verdict") == ["identical", "skipped", "skipped"]
    files = captures(script.format(12), script.format(12))
    assert column(diff(*files, status=1), "verdict")[1:] == ["diverged"] * 2
    report = text(*files, status=1)
    assert "but for never-written bytes" in report and "race" not in report


def test_the_host_gets_a_sum_of_garbage_in_its_own_memory_without_a_read():
    script = PADDED + "over s 12; run sums 12 s b 8;"
    compare(script, script, status=1)


def test_garbage_hides_no_difference():
    script = PADDED + "read b;"
    report = compare(script, "build -DFAULT=100;" + script, status=1)
    first = report["first_divergence"]
    assert (first["differing"], first["first_index"]) == (1, 7)
    assert (first["max_abs"], first["origin"]) == (100, "born")
    [read] = report["reads"]
    assert read["difference"]["differing"] == 1
    assert read["unwritten_bytes"] == 128


@pytest.mark.long
def test_a_kernel_that_reads_garbage_diverges():
    script = "new a 64; new b 64; run scale 64 b a 2; read b;"
    files = captures(script, script)
    assert diff(*files, status=1)["first_divergence"]["unwritten_arg"] == 1
    assert "never-written bytes of argument 1" in text(*files, status=1)


@pytest.mark.long
def test_a_map_for_writing_writes_only_what_the_host_changes():
    script = "new a 64; new b 8; edit a 0 5; run relay 1 b a; read a;"
    assert compare(script, script, status=2)["reads"][0]["unwritten_bytes"]
    report = compare(script, script.replace("0 5", "0 6"), status=1)
    [source] = report["first_divergence"]["inputs"][0]["sources"]
    assert source["call"] == "clEnqueueUnmapMemObject"


def test_scratch_that_a_launch_leaves_alone_is_not_its_result():
    script = ("new a 64; new s 64; write a 1; run scale 64 s a 3;"
              "run relay 16 s a; read s 16;")
    report = compare(script, "build -DROUND;" + script, status=1)
    assert column(report, "verdict") == ["diverged", "identical"]
    assert report["first_divergence"]["first_read"] is None


def test_scratch_of_another_size_and_other_work_groups_are_the_same():
    other = REDUCE.format(40, 8, 8).replace("sums 8", "sums 8/2")
    assert_identical(compare(REDUCE.format(8, 8, 8), other, status=0), 2)


def test_partial_results_of_another_number_are_not_blamed():
    report = compare(REDUCE.format(8, 8, 8), REDUCE.format(16, 16, 4),
                     status=2)
    assert column(report, "verdict") == ["skipped", "identical"]
    assert "layout" in report["launches"][0]["reason"]


RANGE = "new a 96; new b {}; write a 1; run relay {} b a; read b {};"


@pytest.mark.parametrize("room", [long(64), 96])
def test_of_a_larger_range_only_the_common_part_is_compared(room):
    first, second = RANGE.format(room, 64, 60), RANGE.format(96, 96, 60)
    report = compare(first, second, status=2)
    assert "the common part agrees" in report["launches"][0]["reason"]
    assert report["reads"] == []
    report = compare(first, "build -DFAULT=100;" + second, status=1)
    assert report["first_divergence"]["differing"] == 1
    assert "only the common part" in report["pairs"][0]["notes"][0]


def test_a_range_that_leaves_out_what_the_host_reads_diverges():
    report = compare(RANGE.format(96, 96, 80), RANGE.format(96, 64, 80),
                     status=1)
    first = report["first_divergence"]
    assert (first["first_index"], first["differing"]) == (64, 16)
    assert [change["what"] for change in first["changes"]] == ["global-size"]


@pytest.mark.long
@pytest.mark.parametrize("count, status", [(60, 2), (96, 1)])
def test_a_tolerance_does_not_cover_what_a_range_left_out(count, status):
    script = ("new a 96; new b 96; new c 96; write a 1; run scale {} b a 3;"
              f"copy b c; read c {count};")
    report = compare(script.format(96), "build -DROUND;" + script.format(64),
                     "--ulp", 4, status=status)
    assert column(report, "verdict") == ["skipped"]


@pytest.mark.long
def test_a_longer_read_is_not_the_same_unless_the_rest_is_garbage():
    compare(PADDED + "read b 64;", PADDED + "read b 96;", status=0)
    report = compare(PADDED + "read b 32;", PADDED + "read b 64;", status=2)
    assert report["reads"][0]["verdict"] == "skipped"


@pytest.mark.long
def test_padding_is_ignored_wherever_it_is_seen():
    script = ("new a 64; new b 64; write a 1; write b 0; poke b 3 {};"
              "run points 8 b a; poke b 63 {}; read b;")
    assert_identical(compare(script.format(1, 1), script.format(2, 2),
                             status=0))
