"""A kernel that reads a clock varies from run to run, with no race."""

import pytest

from explaining import explain, record_source

pytestmark = pytest.mark.unsanitized


def only_finding(folder, unit):
    source = folder / "k.cl"
    source.write_text(
        "kernel void k(global float *out) { out[get_global_id(0)] = "
        f"1 + ((uint)__builtin_readcyclecounter() >> 4 & 7) * {unit}; }}")
    capture = record_source(folder, source, "zeros:256 run:k:256:8:b0 read:0",
                            on="pocl")
    [finding] = explain(capture, on="pocl")["findings"]
    return finding


def test_slight_noise_is_not_put_down_to_the_order_of_work_items(tmp_path):
    finding = only_finding(tmp_path, "0x1p-23f")
    assert finding["cause"] == "unexplained"
    assert "from run to run" in finding["verdict"]


def test_noise_alone_does_not_confirm_a_race(tmp_path):
    finding = only_finding(tmp_path, "1.0f")
    assert (finding["cause"], finding["guess"]) == ("data-race", True)
