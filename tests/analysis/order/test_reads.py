"""A race with a kernel that only reads is certain if the read is."""

import pytest

import harness

HEAD = """
#define AT(x, y) ((y) * 16 + (x))
#define BOTH(a, b) ((a) && (b))
#define LAST 255
typedef struct { float near, far; } Pair;
float pick(global const float *from, int i) { return i < 0 ? 0 : from[i]; }
typedef struct { int zero; union { int one; float alias; }; int two; } Job;
float second(global const float from[]) { return from[1]; }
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
    (True, "out[i] = a[at[i + 1]];"),
    (True, "for (int k = at[i]; k < at[i + 1]; k++) out[i] += a[k + 9];"),
    (False, "out[i] = 1; if (out[i] < 1) out[i] = a[9] + 99;"),
    (True, "if (a[0] > 0.25f) out[i] = a[9];"),
    (False, "if (a[0] < -0.25f) out[i] = a[9];"),
    (False, "if (as_int(a[0]) < 9) out[i] = a[9];"),
    (True, "for (; i < n; i += 4) out[i] = a[i + 1];"),
    (False, "for (i = 9; i < n;) out[0] = a[i++];"),
    (True, "for (;; i++) { if (i > 20) break; if (i == 19) *out = a[i]; }"),
    (True, "if (get_global_id(1) < n) out[i] = a[clamp(i + 9, 0, n)];"),
    (False, "out[i] = a[clamp(i + 9, 0, n - 1)];"),
    (True, "int2 p = (int2)(i, n); if (p.x < n) out[i] = a[p.y];"),
    (False, "int2 p = (int2)(i, n); p.y = 0; out[i] = a[p.y];"),
    (False, "int2 p = (int2)(i, n); out[i] = a[p.yx.y];"),
    (True, "Job job = *(global const Job *)at; out[i] = a[job.two + 2];"),
    (False, "Job job = *(global const Job *)at; if (!job.one) *out = a[9];"),
    (True, "out[i] = second(a + 3);"),
    (True, "local float t[4]; event_t e = async_work_group_copy(t, a + 4,"
           " 4, 0); wait_group_events(1, &e); out[i] = t[i];"),
    (True, "switch (n) { case 3: case 4: i = 9; default: *out = a[i]; }"),
    (False, "switch (n) { case 4: break; default: out[i] = a[9]; }"),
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


def test_a_guard_holds_whatever_work_group_size_the_runtime_chose(tmp_path):
    source = tmp_path / "k.cl"
    source.write_text("""
        kernel void k(global const float *a, global float *out, float n) {
            int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
            if (i < n) out[i] = a[i];
        }""")
    capture = harness.record(
        tmp_path / "run.db", harness.program("steps"), source, "", "floats:8",
        "floats:8", "fill:0", "queue", "run:k:8:auto:b0,b1,f7.5",
        on="oclgrind")
    assert harness.show(capture, status=1)["order"]["certain"] == 1


@pytest.mark.parametrize("launches, status", [(100, 0), (4200, 2)])
def test_a_search_that_forgot_a_launch_is_no_pass(tmp_path, launches, status):
    source = tmp_path / "k.cl"
    source.write_text(HEAD + "kernel void k(global float *a) { a[0] += 1; }")
    capture = harness.record(
        tmp_path / "run.db", harness.program("steps"), source, "",
        "floats:256", *launches * ["run:k:1:1:b0"], "queue",
        "run:interior:248:auto:b0", on="oclgrind")
    order = harness.show(capture, status=status)["order"]
    assert order["certain"] == 0
    assert any("too many" in note for note in order["notes"]) == bool(status)
