"""Which launch of one run is compared with which of the other."""

import pytest

from diffing import captures, column, compare, diff, text
from harness import assert_identical

SETUP = "new a 64; new b 64; new c 64; new d 64;"
ONE = ["@1 write a 1;", "@1 run scale 64 b a 2;", "@1 run scale 64 a b 2;",
       "@1 read a;"]
TWO = [each.replace("@1", "@2").replace(" a", " c").replace(" b", " d")
       .replace("c 1", "c 500") for each in ONE]
IN_TURN = SETUP + "".join(ONE + TWO)
MINGLED = SETUP + "".join(b + a for a, b in zip(ONE, TWO))
CHAIN = "write a 1; run scale 64 b a 2; run scale 64 a b 2; read a;"


def test_other_interleavings_are_the_same():
    report = compare(IN_TURN, MINGLED, status=0)
    assert_identical(report, 4)
    assert column(report, "other_launch") == [1, 3, 0, 2]
    assert report["first_divergence"] is None
    assert report["pairs"][0]["reads"]["identical"] == 2


def test_data_flow_aligns_threads_once_all_their_data_differs():
    report = compare(IN_TURN, "build -DROUND;" + MINGLED, status=1)
    assert column(report, "other_launch") == [1, 3, 0, 2]
    assert column(report, "origin") == ["born", "inherited"] * 2
    assert column(report, "root_launch") == [0, 0, 2, 2]
    assert [read["root_launch"] for read in report["reads"]] == [0, 2]


def test_probes_are_listed_and_never_pass_as_the_same():
    probe = "write c 7; run scale 16 d c 2; read d 16;"
    files = captures(SETUP + CHAIN, SETUP + probe + CHAIN)
    for first, second in files, files[::-1]:
        report = diff(first, second, status=2)
        assert report["verdict"] == "skipped"
        assert report["summary"]["identical"] == 2
        assert report["unmatched"] == [
            {"file": str(files[1]), "launch": 0, "kernel": "scale",
             "missing_from": str(files[0])}]
        assert len(report["unmatched_reads"]) == 1
    assert column(report, "verdict")[0] == "skipped"
    assert "Only in B  1 launch: 0 (scale)" in text(*files, status=2)


def test_one_odd_launch_among_many_alike_keeps_its_place():
    rounds = ["write a 1; run scale 64 b a 2; read b;"] * 4
    odd = [*rounds[:1], rounds[0].replace("a 1", "a 3"), *rounds[2:]]
    report = compare(SETUP + "".join(rounds), SETUP + "".join(odd), status=1)
    assert column(report, "other_launch") == [0, 1, 2, 3]
    assert column(report, "origin") == [None, "uploaded", None, None]


@pytest.mark.long
def test_work_in_another_order_on_shared_buffers_is_the_same():
    jobs = [f"write a {n}; run scale 64 b a 2; read b;" for n in (1, 2, 3)]
    report = compare(SETUP + "".join(jobs), SETUP + "".join(jobs[::-1]),
                     status=0)
    assert column(report, "other_launch") == [2, 1, 0]


def test_kernels_of_one_name_are_told_apart_by_their_programs():
    plain = "build; run relay 64 b a;"
    faulty = "build -DFAULT=100; run relay 64 c a;"
    start = SETUP + "write a 1;"
    report = compare(start + plain + faulty, start + faulty + plain, status=0)
    assert column(report, "other_launch") == [1, 0]


def test_another_kernel_on_the_same_data_is_compared():
    script = SETUP + "write a -5; run relay 64 b a; read b;"
    report = compare(script, script.replace("relay", "relay_too"), status=1)
    first = report["first_divergence"]
    assert (first["launch"], first["differing"]) == (0, 5)
    assert first["changes"] == [
        {"what": "kernel", "first": "relay", "second": "relay_too"}]


@pytest.mark.long
def test_other_kernels_on_other_data_stay_unmatched():
    report = compare(SETUP + "write a 1; run relay 64 b a;",
                     SETUP + "write c 9; write a 1; run relay_too 64 b c;",
                     status=2)
    assert len(report["unmatched"]) == 2


@pytest.mark.long
def test_an_extra_launch_that_changes_the_result_is_named():
    longer = CHAIN.replace("read", "run scale 64 a a 2; read")
    files = captures(SETUP + CHAIN, SETUP + longer)
    report = diff(*files, status=1)
    assert_identical(report, 2)
    [source] = report["reads"][0]["sources"]
    assert (source["origin"], source["launch"]) == ("unmatched", 2)
    assert "launch 2 of B (scale), which only B has" in text(*files, status=1)


@pytest.mark.long
def test_results_that_reach_the_wrong_read_differ():
    start = SETUP + "write a 1; run scale 64 b a 2; run scale 64 c a 3;"
    report = compare(start + "copy b d; read d;", start + "copy c d; read d;",
                     status=1)
    assert_identical(report, 2)
    assert report["reads"][0]["verdict"] == "diverged"


def turns(order, *statements):
    """Threads 1, 2... each repeat their statement, in the order given."""
    return "new a 64; write a 1;" + "".join(
        f"@{thread} {statements[int(thread) - 1]};"
        for thread in order) + "read a;"


def test_threads_may_share_a_buffer_in_parts():
    parts = "run add 32 a 0 1", "run add 32 a 32 1"
    first, second = turns("111222", *parts), turns("212211", *parts)
    report = compare(first, second, status=0)
    assert column(report, "other_launch") == [1, 4, 5, 0, 2, 3]
    report = compare(first, "build -DFAULT=100;" + second, status=1)
    assert column(report, "verdict") == ["diverged"] * 3 + ["identical"] * 3
    assert report["first_divergence"]["origin"] == "born"


def test_sums_that_threads_add_to_in_another_order_are_left_to_the_read():
    terms = "run add 64 a 0 1", "run add 64 a 0 2"
    report = compare(turns("1122", *terms), turns("2121", *terms), status=2)
    assert report["summary"]["diverged"] == 0
    assert report["launches"][0]["origin"] == "reordered"
    assert report["pairs"][0]["reads"]["identical"] == 1
    compare(turns("1122", *terms), turns("2121", *terms), "--type",
            "add:0=float", status=2)


@pytest.mark.long
def test_an_order_of_threads_that_changes_the_result_differs():
    steps = "run add 64 a 0 1", "run scale 64 a a 2"
    report = compare(turns("12", *steps), turns("21", *steps), status=1)
    assert report["reads"][0]["verdict"] == "diverged"
