"""No guess about a type lets differing bytes pass, in any command."""

import numpy as np
import pytest

from harness import cldiverge, new_folder, replay
from kernels import flag_for_globals, record_kernel, record_kernels

CHOICE = """
%s
typedef float4 vec;
#define SET(p) *(p) = (float4)(1, 1, 1, K)
#else
typedef float3 vec;
#define SET(p) *(p) = (float3)1
#endif
kernel void k(global vec *p) { SET(p); }
"""
ROUNDED = "(K == 2 ? 1.0f : 0x1.000002p0f)"
OTHER = ("--flags", "-DK=3")


def two_runs(source, data=np.zeros(8, "f4"), **settings):
    """With K as 2, and as 3."""
    return [record_kernel(new_folder(), source, data, options=f"-DK={k}",
                          items=1, **settings) for k in (2, 3)]


def assert_status(runs, status, *options, **settings):
    """Returns replay's first launch."""
    for pair in (runs, runs[::-1]):
        cldiverge("diff", *pair, *options, status=status, **settings)
    return replay(runs[0], *OTHER, *options, status=status,
                  **settings)["launches"][0]


def other_padding(source, **settings):
    """Runs whose buffers start with other bytes in the fourth lanes."""
    return [record_kernel(new_folder(), source, np.float32([0, 0, 0, k] * 2),
                          options="-DK=2", items=1, **settings)
            for k in (2, 3)]


@pytest.mark.parametrize("condition", [
    "#ifdef __SIZEOF_INT__",
    "#define BYTES __SIZEOF_INT__\n#if BYTES == 4",
    "#ifdef POCL_DEVICE_ADDRESS_BITS",
], ids=["defined", "value", "unreserved"])
def test_a_lane_that_a_compilers_macro_adds_is_no_padding(pocl, condition):
    runs = two_runs(CHOICE % condition, on=pocl)
    assert_status(runs, 1, on=pocl)
    # With no driver to ask.
    cldiverge("diff", *runs, status=1,
              env={"OCL_ICD_VENDORS": new_folder()})


@pytest.mark.parametrize("condition", ["#ifdef WIDE", "#if __CUDA_ARCH__"])
def test_a_macro_that_the_compiler_lacks_leaves_the_padding(condition):
    cldiverge("diff", *other_padding(CHOICE % condition), status=0)


def test_a_tolerance_follows_the_type_that_the_compiler_chose(pocl):
    source = """
        #ifdef POCL_DEVICE_ADDRESS_BITS
        typedef %s T;
        #else
        typedef %s T;
        #endif
        kernel void k(global T *p) { *p = %s; }"""
    integers = two_runs(source % ("int", "float", "0x3f800000 + K"), on=pocl)
    assert_status(integers, 1, "--ulp", 4, on=pocl)
    cldiverge("diff", *integers, "--ulp", 4, status=1,
              env={"OCL_ICD_VENDORS": new_folder()})
    floats = two_runs(source % ("float", "int", ROUNDED), on=pocl)
    assert_status(floats, 0, "--ulp", 4, on=pocl)


def test_padding_of_one_build_may_be_data_in_the_other():
    source = CHOICE.replace("(float3)1", "(*(p)).xyz * 0 + 1") % "#if K == 3"
    runs = two_runs(source)
    assert_status(runs, 1)
    cldiverge("explain", runs[0], *OTHER, status=1)


@pytest.fixture(scope="module")
def packed():
    """An index that is too large to be told from a float by its bits."""
    return two_runs("""kernel void k(global float4 *p) {
        *p = (float4)(1, 2, 3, as_float(0x3f800000 + K)); }""")


def test_an_integer_among_floats_passes_no_tolerance(packed, tmp_path):
    found, = assert_status(packed, 1, "--ulp", 4)["differences"]
    assert found["withheld"] == 1
    assert "other kinds of number" in found["type_doubt"]
    junit = tmp_path / "junit.xml"
    text = cldiverge("replay", packed[0], *OTHER, "--ulp", 4, "--junit", junit,
                     status=1).stdout
    assert "--type k:0=inferred would let 1 pass" in text
    assert "<failure" in junit.read_text()
    cldiverge("report", *packed, "--ulp", 4, "-o", tmp_path / "page.html",
              status=1)
    cldiverge("export", packed[0], "--format", "c", "--ulp", 4, "-o",
              tmp_path / "c")
    assert ".exact = true" in (tmp_path / "c/layout.h").read_text()


def test_the_user_may_confirm_the_type(packed):
    assert_status(packed, 0, "--ulp", 4, "--type", "k:p=inferred")


def test_floats_behind_a_pointer_to_bytes_keep_their_tolerance():
    runs = two_runs("kernel void k(global uchar *p) {"
                    f"*(global float *)(p + 4) = {ROUNDED}; }}")
    assert assert_status(runs, 0, "--ulp", 1)["verdict"] == "close"


def test_indices_that_a_kernel_moves_as_floats_are_not_denormals():
    runs = two_runs("""kernel void k(global float2 *p) {
        p[0] = p[as_int(p[K].y) ? K : 1]; }""", np.int32([0, 1, 0, 2] * 2))
    assert_status(runs, 1, "--abs", 1e-6)


@pytest.mark.parametrize("code, status", [
    ("float v = as_float(7 + K); if (!p[1]) goto out; v = 1; out: *p = v;", 1),
    ("*p = ({ int n = 0x3f800000 + K; as_float(n); });", 1),
    ("int n = 0x3f800000 + K; __builtin_memcpy(p, &n, 4);", 1),
    ("float2 v = (float2)(1, as_float(K)); v += (float2)(1, 0); *p = v.y;", 1),
    (f"*p = p[1] > 0 ? as_float(0x7f800000) : {ROUNDED};", 0),
    (f"*p = as_float(as_uint(-{ROUNDED}) & 0x7fffffff);", 0),
], ids=["goto", "statement", "memcpy", "lane", "infinity", "mask"])
def test_what_a_store_holds_decides_on_the_tolerance(code, status):
    runs = two_runs("kernel void k(global float *p) { %s }" % code,
                    on="oclgrind")
    assert_status(runs, status, "--ulp", 4, on="oclgrind")


def test_integers_that_are_only_copied_as_floats_pass_no_tolerance():
    runs = two_runs("kernel void k(global float *p) { p[0] = p[K]; }",
                    np.int32([0, 0, 70, 71]), on="oclgrind")
    options = ("--abs", 1e-6)
    found, = assert_status(runs, 1, *options, on="oclgrind")["differences"]
    assert "integers" in found["type_doubt"] and found["withheld"] == 1
    assert_status(runs, 0, *options, "--type", "k:p=inferred", on="oclgrind")


MOVES = ["fmin(%s, 2.0f)", "fmax(-1.0f, %s)", "clamp(0.0f, %s, 2.0f)", "-%s",
         "fabs(%s)", "copysign(%s, -1.0f)", "convert_float(%s)"]


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("value", ["p[K]", "as_float(0x3f800000 + K)"])
def test_integers_whose_bits_are_only_moved_pass_no_tolerance(move, value):
    runs = two_runs("kernel void k(global float *p) { *p = %s; }"
                    % (move % value), np.int32([0, 0, 70, 71]), on="oclgrind")
    cldiverge("diff", *runs, "--ulp", 4, status=1)


def test_floats_whose_bits_are_only_moved_keep_their_tolerance():
    stores = "".join(f"p[{4 + i}] = {move % 'p[K]'};"
                     for i, move in enumerate(MOVES))
    runs = two_runs("kernel void k(global float *p) { %s }" % stores,
                    np.float32([0, 0, 1, 1.0000001] + [0] * len(MOVES)),
                    on="oclgrind")
    assert_status(runs, 0, "--ulp", 4, on="oclgrind")


NAMED = """
    typedef struct { char name[5]; int n; float3 v; char last; } item;
    void put(global char *text, int at) { text[at] = K; }
    item renamed(item t, int at) { t.name[at] = K; return t; }
    kernel void k(global item *p) { int n = get_global_id(0) + 5; %s; }"""


@pytest.mark.parametrize("code", [
    "p->name[n] = K",
    "if (K == 3) p->name[n] = K",
    "put(&p->last, n)",
    "((global uchar *)p->name)[n] = K",
    "p[0] = p[1]; put(p->name, n); p->n = K",
])
def test_a_store_past_a_member_is_no_padding(pocl, code):
    runs = two_runs(NAMED % code, np.zeros(96, "u1"), on=pocl)
    assert_status(runs, 1, on=pocl)


@pytest.mark.parametrize("code", [
    "p[0] = p[1]; for (int k = 0; k <= 5; k++) p->name[k] = k / 5 * K",
    "p[0] = p[1]; put(p->name, n)",
    "p[0] = p[1]; *(&p->last + 1) = K",
    "p[0] = p[1]; vstore2((char2)(0, K), 2, p->name)",
    "p[0] = p[1]; ((global uchar *)p->name)[n] = K",
    "item t = p[1]; t.name[n] = K; p[0] = t",
    "p[0] = renamed(p[1], n)",
    "item t = p[1]; ((char *)&t)[n] = K; p[0] = t",
    "item t[2]; t[0] = p[1]; ((char *)t)[n] = K; p[0] = t[0]",
    "union { item t; char c[48]; } u = {p[1]}; u.c[5] = K; p[0] = u.t",
])
def test_a_store_past_a_member_of_a_copied_struct_is_no_pass(pocl, code):
    runs = two_runs(NAMED % code, np.zeros(96, "u1"), on=pocl)
    launch = assert_status(runs, 2, on=pocl)
    assert launch["verdict"] == "skipped"
    assert "past a member" in launch["reason"]


def other_gaps(source, *others, **settings):
    """Runs whose two items start with other bytes in their padding."""
    runs = []
    for garbage in (10, 20):
        items = np.uint8([[garbage] * 48, [garbage + 1] * 48])
        for begin, end in ((0, 5), (8, 12), (16, 28), (32, 33)):
            items[:, begin:end] = 0
        runs.append(record_kernel(new_folder(), source, items.ravel(), *others,
                                  options="-DK=2", items=1, **settings))
    return runs


def test_copied_padding_beside_an_unknown_index_is_no_divergence(pocl):
    runs = other_gaps(NAMED % "p[0] = p[1]; p->name[n - 1] = 1", on=pocl)
    cldiverge("diff", *runs, status=2, on=pocl)
    cldiverge("diff", *runs, "--type", "k:p=inferred", status=0, on=pocl)
    cldiverge("diff", *runs, "--type", "k:p=uchar", status=1, on=pocl)


@pytest.mark.parametrize("code, status", [
    ("q[0] = q[1]; p->n = n", 0),
    ("q[0] = q[1]; q->name[n - 1] = 1", 2),
])
def test_padding_copied_through_an_alias_is_no_divergence(pocl, code, status):
    source = NAMED.replace("*p)", "*p, global item *q)")
    runs = other_gaps(source % code, "same", on=pocl)
    cldiverge("diff", *runs, status=status, on=pocl)


@pytest.mark.parametrize("code", [
    "item t = p[1]; for (int k = 0; k < 5; k++) t.name[k] = k; p[0] = t",
    "struct { char c[7]; int n; } t; t.c[n] = 1; p[0] = p[1]; p->n = t.c[5]",
    "p->name[n - 1] = 1; p->v = p[1].v + 1; put(&p->last, n - 5)",
    "p[0] = p[1]; for (int k = 0; k < 5; k++) p->name[k] = k",
    "p[0] = p[1]; p->name[4] = 1; p->last = p->name[n - 1]",
    "item t[2] = {p[1]}; t[0].n = n; p[0] = t[0]",
    "item t = p[1]; t.n = ((char *)&t)[n - 1]; p[0] = t",
    "union { item t; char c[48]; } u = {p[1]}; u.t.n = u.c[0]; p[0] = u.t",
])
def test_stores_within_members_leave_the_padding(pocl, code):
    cldiverge("diff", *other_gaps(NAMED % code, on=pocl), status=0, on=pocl)


def test_padding_that_a_chain_carries_is_no_store_past_a_member(pocl):
    path = record_kernels(new_folder(), """
        typedef struct { char kind; int n; } item;
        kernel void copy(global item *p) {
            union { item whole; int2 bits; } made;
            made.bits = (int2)(K << 8, 0);
            if (get_global_id(0) == 0) p[0] = made.whole; }
        kernel void set(global item *p) { p[0].n = 7; }
        """, "=-DK=2", "copy", "set", on=pocl)
    found = replay(path, *OTHER, "--chain", status=2, on=pocl)["launches"]
    assert [each["verdict"] for each in found] == ["skipped", "identical"]
    assert found[1]["differences"][0]["differing_padding"] == 1


@pytest.mark.parametrize("code, values", [
    ("p[0] = p[K]", [0, 0, 1e-42, 0]),
    ("p[0] = p[K]; p[1] = p[K + 2]", [0, 0, 1e-42, 2e-42, 1e-9, 2e-9]),
    ("p[0] = p[K] * 2", [0, 0, 1e-42, 2e-42]),
], ids=["flushed", "among_others", "computed"])
def test_real_denormals_keep_their_tolerance(code, values):
    runs = two_runs("kernel void k(global float *p) { %s; }" % code,
                    np.float32(values), on="oclgrind")
    assert_status(runs, 0, "--abs", 1e-6, on="oclgrind")


@pytest.mark.parametrize("member, status", [
    ("global int *host", 0),
    ("ulong number", 1),
    ("union { global int *host; ulong number; }", 1),
], ids=["pointer", "integer", "union"])
def test_only_a_declared_pointer_is_a_host_address(member, status):
    source = ("typedef struct { long n; %s; } item;"
              "kernel void k(global item *p) { p->n = 1; }" % member)
    runs = [record_kernel(new_folder(), source, np.uint64([0, address]),
                          options=flag_for_globals(), items=1)
            for address in (0x7f1234567890, 0x7f4321765430)]
    cldiverge("diff", *runs, status=status)
