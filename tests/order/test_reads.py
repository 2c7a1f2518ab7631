"""A race with a kernel that only reads is certain if the read is."""

import pytest

import harness

HEAD = """
#define AT(x, y) ((y) * 16 + (x))
#define BOTH(a, b) ((a) && (b))
#define LAST 255
typedef struct { float near, far; } Pair;
float pick(global const float *from, int i) { return i < 0 ? 0 : from[i]; }
void clear(int *flag) { *flag = 0; }
kernel void interior(global float *a) { a[get_global_id(0) + 4] = -1.1f; }
"""
PARAMETERS = "global const float *a, global const int *at, global float *out"

# What a kernel does, given 4 work-items and n = 4, and whether that is known
# to read any of cells 4 to 251.
READERS = [
    (False, "out[i] = a[i] + a[LAST - i];"),
    (True, "out[i] = a[i + 1];"),
    (True, "if (i >= n) return; out[i] = pick(a, i + n);"),
    (False, "out[i] = pick(a, i - n);"),
    (True, "for (int k = 0; k < n; k++) out[i] += a[AT(i, k)];"),
    (False, "for (int k = 4; k < n; k++) out[i] += a[AT(i, k)];"),
    (False, "out[i] = BOTH(n > 4, a[9] > 0);"),
    (True, "out[i] = BOTH(n > 3, a[9] > 0);"),
    (False, "if (at[i] > 9) out[i] = a[9];"),
    (False, "for (int k = 0; k < 9; k++) { if (at[k]) break; *out = a[k]; }"),
    (False, "out[i] = a[at[i]];"),
    (False, "int on = 1; clear(&on); if (on) out[i] = a[9];"),
    (False, "switch (n) { case 9: out[i] = a[9]; }"),
    (True, "a += n; out[i] = vload2(i, a).x;"),
    (True, "out[i] = ((global const float4 *)a)[i].y;"),
    (False, "out[i] = ((global const Pair *)(a + 3))->near + sizeof a[9];"),
    (True, "out[i] = ((global const Pair *)(a + 3))->far;"),
]
# Likewise when all cells are written.
READERS_OF_ALL = [
    (True, "out[i] = a[at[i]];"),
    (False, "out[i] = n > 4 ? a[i] : 0;"),
    (False, "out[i] = a != 0;"),
    (False, "\n#ifndef __ACME_GPU__\n out[i] = a[i];\n#endif\n"),
]


@pytest.mark.parametrize("writer, readers", [
    ("run:interior:248:auto:b0", READERS), ("fill:0", READERS_OF_ALL),
], ids=["interior", "all"])
def test_a_race_is_certain_only_on_bytes_that_are_read(tmp_path, writer,
                                                       readers):
    source = tmp_path / "k.cl"
    source.write_text(HEAD + "".join(
        f"kernel void k{number}({PARAMETERS}, int n)\n"
        f"{{ int i = get_global_id(0); {body} }}\n"
        for number, (_, body) in enumerate(readers)))
    launches = [f"run:k{number}:4:1:b0,b1,b2,i4"
                for number in range(len(readers))]
    capture = harness.record(
        tmp_path / "run.db", harness.program("steps"), source, "",
        "floats:256", "count:16", "zeros:4", writer, "queue", *launches,
        on="oclgrind")
    findings = harness.show(capture, status=1)["order"]["findings"]
    assert {finding["second"]["kernel"]: finding["doubt"]
            for finding in findings} == {
        f"k{number}": None if is_certain else "bytes-read"
        for number, (is_certain, _) in enumerate(readers)}
