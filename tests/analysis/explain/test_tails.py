"""The host reads a whole buffer, whose end the kernel has left unwritten."""

import pytest

from explaining import explain, record_source

pytestmark = pytest.mark.unsanitized

# The range, the arguments n and m, and what work-item (x, y) does.
TAILS = [
    ("256:64", "i200,i0", "if (x < n) out[x] = 1;"),
    ("256:64", "i0,i0", "if (x >= 201) return; out[x] = 1;"),
    ("64:64", "i50,i0", "if (x < n) vstore3((float3)1, x, out);"),
    ("256:64", "i999,i0", "if (5 * x < n) out[x] = 1;"),
    ("32:32", "i190,i0", "for (; x < n; x += 32) out[x] = 1;"),
    ("16x16:8x8", "i13,i11", "if (x < n && y < m) out[y * n + x] = 1;"),
    ("16x16:8x8", "i0,i0", "if (x < 13 && y < 11) out[y * 16 + x] = 1;"),
]
OMISSIONS = [
    ("192:64", "i200,i0", "if (x < n) out[x] = 1;"),
    ("256:64", "i256,i0", "if (x < n - 1) out[x] = 1;"),
    ("256:64", "i0,i0", "if (x % 4 < 2) out[x] = 1;"),
    ("8x16:8x8", "i0,i11", "if (y < m) out[y * 16 + x] = 1;"),
]


def test_the_tail_of_a_guarded_range_is_no_omission(tmp_path):
    cases = list(enumerate(TAILS + OMISSIONS))
    source = tmp_path / "k.cl"
    source.write_text("".join(
        f"kernel void k{number}(global float *out, int n, int m)\n"
        f"{{ int x = get_global_id(0), y = get_global_id(1); {body} }}\n"
        for number, (_, _, body) in cases))
    steps = " ".join(
        f"empty:256 run:k{number}:{sizes}:b{number},{scalars} read:{number}"
        for number, (sizes, scalars, _) in cases)
    report = explain(record_source(tmp_path, source, steps, on="oclgrind"),
                     on="oclgrind")
    assert [(finding["launch"], finding["cause"])
            for finding in report["findings"]] == [
        (number, "unwritten-output") for number, _ in cases[len(TAILS):]]
