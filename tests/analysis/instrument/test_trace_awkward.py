"""Legal but unusual OpenCL C: every rewriting builds and finds the line."""

import pytest

from tracing import STRICT, SWITCH, Case, reals, zeros

HEAD = """
kernel void k(global float *out, global const float *in) {
    int i = get_global_id(0);
    float x = in[i], y = 0;
"""
TAIL = """
    out[i] = y;
}
"""


def body(text, before=""):
    return before + HEAD + text + TAIL


SOURCES = {
    "a line directive": body("y = x * x - 1.5f; // HERE",
                             '#line 700 "other.cl"\n#define ONE 1\n'),
    "a variable named like ours": body("""
    float cld = x, s = 1.5f, T = 0;
    y = cld * x - s + T; // HERE"""),
    "a member named like a function": body("""
    struct { float scale, k; } p = {x, 1.5f};
    y = p.scale * scale(x) - p.k; // HERE""", """
float scale(float x) { return x; }
"""),
    "a statement over several lines": body("""
    y = x *
        x
        - 1.5f; // HERE"""),
    "a continued line": body("""
    y = 1.\\
5f;
    y = x * x - y; // HERE"""),
    "digraphs": body("""
    float t<:2:> = <% x, 1.5f %>;
    y = t<:0:> * x - t<:1:>; // HERE"""),
    "a loop from a macro": body("""
    EACH(n, 3)
        y = x * x - 1.5f + n * 0; // HERE""", """
#define EACH(v, count) for (int v = 0; v < (count); v++)
"""),
    "variadic macros": body("""
    y = CALL(fabs, x) * x - FIRST(1.5f, 2); // HERE""", """
#define CALL(f, ...) f(__VA_ARGS__)
#define FIRST(a, rest...) a
"""),
    "a macro that hides a built-in": body("""
    y = min(x, 9.0f) * x - 1.5f; // HERE""", """
#undef min
#define min(a, b) ((a) < (b) ? (a) : (b))
"""),
    "a macro that names itself": body("""
    #define x (x + 0)
    y = x * x - 1.5f; // HERE
    #undef x"""),
    "a macro that gives a macro": body("""
    y = PICK(SQUARE)(x) - 1.5f; // HERE""", """
#define PICK(f) f
#define SQUARE(a) a * a
"""),
    "a condition among arguments": body("""
    y = SECOND(0,
    #if 0
        2
    #else
        x
    #endif
    ) * x - 1.5f; // HERE""", "#define SECOND(a, b) b\n"),
    "a kernel from a macro": """
#define KERNEL(name, ...) __kernel void name(__VA_ARGS__)
#define GUARD(i) if ((i) > 62) return
KERNEL(k, global float *out, global const float *in) {
    int i = get_global_id(0);
    GUARD(i);
    out[i] = in[i] * in[i] - 1.5f; // HERE
}""",
    "a kernel that returns a void call": """
void put(global float *to, float x) { *to = x * x - 1.5f; } // HERE
kernel void k(global float *out, global const float *in) {
    int i = get_global_id(0);
    return put(out + i, in[i]);
}""",
    "array parameters": """
float less(const global float in[], int i, float by[2][1]) {
    return in[i] * i[in] - by[1][0]; // HERE
}
kernel void k(global float out[], global const float in[64]) {
    float by[2][1] = {{0}, {1.5f}};
    out[get_global_id(0)] = less(in, get_global_id(0), by);
}""",
    "initialisers": body("""
    pair p = {.b = 1.5f, .a = {[1] = in[i]}}, all[] = {p, (pair){{x}, x}};
    float4 v = (float4)(vload2(0, in), (float2)(all[1].b));
    y = v.hi.lo * p.a[1] - all[0].b; // HERE""",
                         "typedef struct { float a[2], b; } pair;"),
    "choices": body("""
    y = (i ?: 1) ? (y = 2, x) : -x;
    y = (i > 99 && x < 0 || !x) ? 1 : y * x - 1.5f; // HERE"""),
    "statement expressions": body("""
    y = ({ float t = x; t * x - 1.5f; }); // HERE"""),
    "text for printf": body("""
    if (i > 99) printf("%f ) return; k( \\" // %v2hlf", x, (float2)(x));
    y = x * x - 1.5f * (')' == 41); // HERE"""),
    "hints": body("""
    __attribute__((opencl_unroll_hint(2)))
    for (int n = 0; n < 2; n++)
        y = x * x - 1.5f; // HERE"""),
    "halves in memory": body("""
    ushort kept[2];
    vstore_half(x, 0, (half *)kept);
    y = vload_half(0, (half *)kept) * x - 1.5f; // HERE"""),
    "copies to local memory": body("""
    local int tile[4];
    event_t done = async_work_group_copy(tile, (global const int *)in, 4, 0);
    wait_group_events(1, &done);
    y = as_float(tile[i & 3]) * x - 1.5f; // HERE"""),
    "moving pointers": body("""
    global float *p = in + i;
    global float *q = out + i;
    *q++ = *p++;
    *--q *= 1;
    y = p[-1] * *q - 1.5f; // HERE"""),
    "chained assignments": body("""
    float z;
    z = out[i] = y = x;
    y = (out[i] += 0) * z - 1.5f; // HERE"""),
    "enums, bools and chars": body("""
    enum mode { OFF, ON } mode = i < 99 ? ON : OFF;
    bool is = x;
    char2 c = (char2)(1, 'a');
    mode += 0; is &= true; c <<= 1; c.x--;
    y = x * x - 1.5f * mode * is * c.x; // HERE"""),
    "a declaration in a function": body("""
    typedef float real;
    struct two { real a, b; };
    struct two t = {x, 1.5f};
    real less(real, real);
    y = less(t.a, t.b);""") + """
float less(float a, float b) { return a * a - b; } // HERE""",
    "a constant table in the kernel": body("""
    constant float by[] = {1.5f, 3 * 0.5f};
    const float same = by[0];
    y = x * x - by[i & 1] * (same > 1); // HERE"""),
    "image formats": body("""
    switch (i) { case CLK_FLOAT: case CLK_UNORM_INT8: y = 1; }
    y = x * x - 1.5f; // HERE"""),
    "a result that is a struct": body("""
    y = make(x).v.y * x - make(1.5f).v[0]; // HERE""", """
struct box { float2 v; };
struct box make(float x) { struct box b; b.v = x; return b; }
"""),
    "a volatile variable": body("""
    volatile float v = x;
    v += 0;
    y = v * x - 1.5f; // HERE"""),
}


@pytest.mark.long
@pytest.mark.parametrize("name", SOURCES)
def test_awkward_source(tmp_path, name):
    case = Case(tmp_path, SWITCH + SOURCES[name], zeros(), reals(),
                items="64/8")
    case.first(*STRICT)
    answer = case.ask("operations", "unperturbed", "control", "widened",
                      "split", *STRICT)
    assert answer["control"]["hazard"] is None
    for verb in ("operations", "unperturbed", "control"):
        assert answer[verb]["outcome"] == "same", verb
    for verb in ("widened", "split"):
        assert answer[verb]["outcome"] in ("same", "different"), verb


@pytest.mark.long
def test_a_type_that_only_the_driver_knows_is_no_integer(tmp_path):
    case = Case(tmp_path, SWITCH + """
        typedef __typeof__(1.0f * CL_COMPLETE) real;
        kernel void k(global real *out, global const real *in) {
            int i = get_global_id(0);
            out[i] = in[i] * in[i] - 2;
        }""", zeros(), reals(), options="-cl-std=CL2.0")
    assert case.rounding(*STRICT) == "unknown"
