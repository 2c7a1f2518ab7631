"""Finding and rewriting operations behind macros, includes and helpers."""

import pytest

from tracing import STRICT, SWITCH, Case, line_of, reals, tracer, zeros

HEADER = """\
#pragma once
#define ROOT(x) \\
    native_sqrt(x)
static float scaled(float x, float y) { return x / y; }
"""

TANGLE = """\
#include "shared.h"
#include "shared.h"
#define GLUE(a, b) a##b
#define NEGATIVE -1.0f
#define LESS(a, b) a-b
#define DEFINE(name, type) \\
    type GLUE(name, _of)(type v) { \\
        return exp(v); \\
    }
DEFINE(growth, float4)
float unused(float x) { return tan(x); }
kernel void k(global float *out, global const float *in) {
    size_t i = get_global_id(0);  // sin(x) isn't called here
#if defined(cl_khr_fp64) && __OPENCL_VERSION__ >= 110
    float x = cos(in[i]);
#else
    float x = sinh(in[i]);
#endif
#ifdef SOME_OTHER_VENDOR
    x = cosh(x);
#endif
    x = ROOT(x * x) + LESS(x,NEGATIVE);
    x += scaled(x, FACTOR(
        log(x)));
    out[i] = mad(x, x, growth_of((float4)(x)).y);
}
"""


@pytest.fixture(scope="module")
def tangle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tangle")
    (folder / "shared.h").write_text(HEADER)
    case = Case(folder, TANGLE, zeros(), reals(),
                options=f"-I {folder} -DFACTOR=fabs")
    (folder / "shared.h").unlink()
    return case.ask("sites", "precise", "fuse", "split", "widen")


def test_only_live_and_reached_operations_are_sites(tangle):
    assert [(site["name"], site["type"]) for site in tangle["sites"]] == [
        ("/", "float"), ("exp", "float4"), ("cos", "float"),
        ("native_sqrt", "float"), ("log", "float"), ("mad", "float")]


def test_places_are_in_the_applications_text(tangle):
    at = {site["name"]: site["place"] for site in tangle["sites"]}
    assert at["/"]["file"].endswith("/shared.h")
    assert (at["/"]["line"], at["/"]["function"]) == (4, "scaled")
    assert at["cos"]["text"] == "float x = cos(in[i]);"
    assert (at["cos"]["file"], at["cos"]["line"]) == (None, 15)
    assert (at["log"]["line"], at["log"]["macro"]) == (24, None)


def test_a_place_in_a_macro_has_its_use_and_its_definition(tangle):
    at = {site["name"]: site["place"] for site in tangle["sites"]}
    root, growth = at["native_sqrt"], at["exp"]
    assert (root["line"], root["macro"]) == (22, "ROOT")
    assert root["definition"]["file"].endswith("/shared.h")
    assert root["definition"]["line"] == 3
    assert (growth["line"], growth["definition"]["line"]) == (10, 8)
    assert growth["function"] == "growth_of"


def test_a_renaming_changes_one_word(tangle):
    assert tangle["precise"]["texts"] == [
        HEADER.replace("native_sqrt", "sqrt")]
    assert tangle["fuse"]["texts"] == [TANGLE.replace("mad(", "fma(")]


@pytest.mark.parametrize("treatment", ["precise", "fuse", "split", "widen"])
def test_rewritten_texts_build_and_keep_their_lines(tangle, treatment):
    assert tangle[treatment]["outcome"] in ("same", "different")
    for text in tangle[treatment]["texts"]:
        assert text.count("\n") in (TANGLE.count("\n"), HEADER.count("\n"))


def test_splitting_every_sum_equals_the_pragma(tmp_path):
    case = Case(tmp_path, SWITCH + """
        #define AXPY(a, x, y) ((a) * (x) + (y))
        float twice(float x, float y) { return x * y - y * y; }
        kernel void k(global float *out, global const float *in) {
            int i = get_global_id(0);
            float x = in[i] * in[i] - 1.3f, y = 0;
            for (int n = 0; n < 4; n++, y += x * 0.7f)
                if (n * 0.3f + x > 1) x = AXPY(x, 0.9f, y);
                else x -= in[i] * y;
            out[i] = twice(x, y);
        }""", zeros(), reals(), options="-DSTRICT")
    answer = case.ask("--drop-flags", "-DSTRICT", "split", "fuse")
    assert answer["fuse"]["outcome"] == "different"
    assert answer["split"]["outcome"] == "same"


@pytest.mark.long
def test_approximate_divisions_become_operators(tmp_path):
    case = Case(tmp_path, """
        kernel void k(global float *out, global const float *in) {
            int i = get_global_id(0);
            out[i] = native_divide(in[i] + 1, 3.0f) + half_recip(in[i]);
        }""", zeros(), reals())
    (text,) = case.ask("precise")["precise"]["texts"]
    assert "((in[i] + 1) / ( 3.0f)) + (1.0f / (in[i]));" in text


AWKWARD = """\
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define UNROLLED _Pragma("unroll")
#define STEPS 3
typedef struct { float2 at; int tag; } point;
enum { SMALL = 2 };
constant float weights[] = {0.25f, 0.5f, 0.25f};
float bump(float *x);
int nothing(void) { return 1; }
kernel void fill(global float *out) { out[get_global_id(0)] = 1; }
static inline __attribute__((overloadable)) float norm2(float x)
{ return x * x; }
static inline __attribute__((overloadable)) float norm2(float2 x)
{ return dot(x, x); }
__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void k(global float *out, global const float *in
#ifdef EXTRA
    , int extra
#endif
) {
    #pragma OPENCL FP_CONTRACT OFF
    local float tile[8];
    const int count = SMALL + 1;
    float row[count], c;
    float4 v = {1, 2, in[0], 4};
    int i = get_global_id(0), n = 0;
    bool odd = i & 1;
    uchar small = 250;
    point p = {(float2)(in[i]), i};
    fill(out);
    tile[i % 8] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    #pragma unroll STEPS
    for (int j = 0; j < STEPS; j++) row[j] = weights[j] * tile[j];
    UNROLLED
    for (int j = 0; j < count; j++) row[n++] += bump(&row[0]);
    v.xy += p.at * 2;
    v = v > 2 ? v : -v;
    v.z = sincos(v.w, &c) + c + sizeof(v.x * 2) + as_float(as_int(c) + 1);
    small += i;
    n *= 1.5f;
    c += 0.1 * M_PI;
    switch (i % 3) { case SMALL - 1: c /= 3; break; default: c--; }
    if (i == 5) return; else if (!odd) goto done;
    c += length(vload4(0, in)) + convert_int_sat(v.x) + (c, nothing());
done:
    out[i] += norm2(c) + norm2(p.at) + row[2] + v.z + small + n + v.s0;
}
float bump(float *x) { return *x += 1; }
"""


def test_logging_changes_no_result(tmp_path, oclgrind):
    check_awkward(tmp_path, oclgrind)


@pytest.mark.long
def test_logging_changes_no_result_anywhere(tmp_path, any_runtime):
    check_awkward(tmp_path, any_runtime)


def check_awkward(folder, runtime):
    verbs = ("statements", "operations", "unperturbed")
    case = Case(folder, AWKWARD, zeros(16), reals(16), items="16/8",
                on=runtime)
    answer = case.ask(*verbs)
    assert [answer[verb]["outcome"] for verb in verbs] == ["same"] * 3


@pytest.mark.long
def test_windows_line_ends_and_a_byte_order_mark(tmp_path):
    source = SWITCH + """#define SUM(a, b) \\
            a * a + b
        kernel void k(global float *out, global const float *in) {
            int i = get_global_id(0);  /* caf\u00e9 */
            out[i] = SUM(in[i], 0.1f);  // HERE
        }"""
    case = Case(tmp_path, "\ufeff" + source.replace("\n", "\r\n"), zeros(),
                reals())
    place = case.first(*STRICT)["place"]
    assert place["definition"]["line"] == line_of(source, "a * a")
    assert place["text"].endswith("HERE")


def test_without_libclang_the_reason_is_named(tmp_path):
    case = Case(tmp_path, "kernel void k(global int *x) { *x = 1; }", zeros())
    (answer,) = tracer(case.capture, "sites", on=case.on,
                       env={"CLDIVERGE_LIBCLANG": tmp_path / "none.so"})
    assert "libclang is not installed" in answer["reason"]
