"""Lines follow #line, while patches and listings keep to the passed text."""

import pytest

from explaining import explain, record_source
from harness import cldiverge

pytestmark = pytest.mark.long

RACE = """#line 1 "common.h"
#define TILE 64
  # line 200 "reverse.cl"
kernel void k(global float *out, global const float *in) {
    local float tile[TILE];
    int i = get_local_id(0);
    tile[i] = in[get_global_id(0)];
    out[get_global_id(0)] = tile[TILE - 1 - i];
}
"""
STEPS = "empty:256 floats:256 run:k:256:64:b0,b1 read:0"


def test_a_finding_has_the_line_of_the_original_file(tmp_path):
    (tmp_path / "k.cl").write_text(RACE)
    capture = record_source(tmp_path, tmp_path / "k.cl", STEPS)
    finding = explain(capture)["findings"][0]
    assert (finding["cause"], finding["line"]) == ("data-race", 204)
    assert finding["place"]["file"] == "reverse.cl"
    assert finding["place"]["line"] == 204
    assert finding["place"]["as_passed"] == {"file": None, "line": 8}
    assert finding["remedy"]["verified"]
    assert "barrier" in finding["remedy"]["patch"]
    text = cldiverge("explain", capture, "--verbose", status=1).stdout
    assert "line 204 of reverse.cl" in text
    assert "line 8" not in text and "line 7" not in text
