"""The launch in double, held against what NumPy computes."""

import sys

import numpy as np
import pytest

from harness import cldiverge, record, runtime
from tracing import STRICT, SWITCH, Case, line_of, reals, tracer, zeros

long = pytest.mark.long
ALL_RUNTIMES = ["oclgrind", *(pytest.param(name, marks=long) for name in
                              ("pocl", "pocl7", "intel", "nvidia"))]

COUNT = 64
A, B = reals(COUNT), reals(COUNT, seed=2)
a, b = A.astype(np.float64), B.astype(np.float64)


def kernel(body, before="", parameters=""):
    return f"""{before}
        kernel void k(global float *out, global const float *a,
                      global const float *b {parameters}) {{
            int i = get_global_id(0);
            {body}
        }}"""


def against(folder, case, exact):
    np.save(folder / "exact.npy", exact.astype(np.float32))
    return case.ask("precision", "--alone", "--expect",
                    f"0={folder}/exact.npy")["precision"]


def assert_is_double_result(folder, case, exact):
    """The distances can only be right if the doubles are."""
    answer = against(folder, case, exact)
    result = np.fromfile(folder / "argument0.out", np.float32)
    errors = abs(result - exact)
    assert answer["declined"] is None and answer["agrees_with_file"], answer
    assert answer["reference"]["off"] == 0
    assert answer["other"]["off"] == (result != np.float32(exact)).sum()
    assert answer["other"]["max_abs"] == pytest.approx(errors.max(), 1e-4)
    assert answer["other"]["rms"] == pytest.approx(
        np.sqrt((errors ** 2).mean()), 1e-4)
    return answer


def rows(x):
    return x.reshape(-1, 4)


# Each has a kernel, its result, and perhaps further arguments.
BODY = np.dtype([("at", "4f4"), ("id", "i4"), ("m", "2f4"), ("pad", "i4")])
BODIES = np.array([(A[i] * np.ones(4), i, (B[i], A[i]), 0)
                   for i in range(COUNT)], BODY)
CASES = {
    "helpers": (
        kernel("""
        real t[2] = {a[i], b[i]};
        scale(t, sizeof t / sizeof(float));
        out[i] = t[0] - t[1] + table[i & 1] / 3;""", """
        typedef float real;
        constant real table[] = {0.1f, 0.7f};
        void scale(real p[], int n);
        void scale(real p[], int n) { while (n--) p[n] = p[n] / 7.0f; }"""),
        a / 7 - b / 7 + np.tile(np.float32([.1, .7]), 32).astype(float) / 3),
    "sums in global memory": (
        kernel("""
        for (int n = 0; n < 64; n++)
            out[i] += a[n] * b[i];"""), a.sum() * b),
    "structs": (
        kernel("""
        body own = all[i];
        all[i].m[0] /= 3;
        own.m[1] = own.at.y / given.m[0];
        all[i].at.xz = all[i].m[0] * own.m[1];
        own = all[i];
        own.at *= factor;
        all[i] = own;
        out[i] = weight(all[i]) + all[i].at.w;""", """
        typedef struct body body;
        struct body { float4 at; int id; float m[2]; };
        float weight(struct body body) { return body.at.z * body.id; }""",
               ", global body *all, body given, const float factor"),
        b / 3 * (a / b[5]) * 1.5 * np.arange(COUNT) + a * 1.5,
        BODIES, BODIES[5], np.float32(1.5)),
    "vectors": (
        kernel("""
        float4 x = vload4(i / 4, a), y = ((global const float4 *)b)[i / 4];
        int4 less = x < y;
        float4 z = less ? x / y : select(y / x, (float4)(2), (uint4)(0));
        z = shuffle(z, (uint4)(3, 2, 1, 0)) * convert_float4(less + 3);
        if (i % 4 == 0 && !any(isnan(z)))
            vstore4(z * dot(x, y), i / 4, out);"""),
        (rows(np.minimum(a / b, b / a))[:, ::-1] * rows(3 - (a < b))
         * rows(a * b).sum(1, keepdims=True)).ravel()),
    "local memory": (
        kernel("""
        local float own[64];
        own[i] = a[i] / 3;
        given[i] = b[i] / 7;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = own[63 - i] - vload2(0, given + (i & ~1)).y;""",
               parameters=", local float *given"),
        a[::-1] / 3 - b[1::2].repeat(2) / 7, "local:256"),
    "functions": (
        kernel("""
        float c, s = sincos(a[i], &c);
        out[i] = native_divide(s, native_sqrt(b[i])) + native_recip(c + 2) +
                 half_sqrt(1.0f * i) + pow(b[i], 3) + mad(s, c, 1.0f) +
                 fast_length((float2)(s, 2));"""),
        np.sin(a) / np.sqrt(b) + 1 / (np.cos(a) + 2) + np.sqrt(range(COUNT))
        + b ** 3 + np.sin(a) * np.cos(a) + 1 + np.hypot(np.sin(a), 2)),
    "bytes": (
        kernel("""
        #define AT(p, n) (*(global float *)((global uchar *)p + n))
        int at = i * (int)sizeof(float);
        AT(out, at) = AT(a, at) / 3;
        AT(out, at) -= AT(b, at) / 5;"""), a / 3 - b / 5),
    "a store of integers": (
        kernel("""
        out[i] = a[i] / 3;
        if (i & 1)
            ((global int *)out)[i] = 0x40000000;
        out[i] *= b[i] / 7;"""),
        np.where(np.arange(COUNT) & 1, 2, a / 3) * b / 7),
    "a union of floats": (
        kernel("""
        complex z = ((global const complex *)a)[i / 2];
        out[i] = z.real / 3 - z.y / 7;""", """
        typedef union {
            struct { float x, y; };
            struct { float real, imag; };
        } complex;"""), (a[::2] / 3 - a[1::2] / 7).repeat(2)),
}
QUICK = ("sums in global memory", "structs", "vectors", "helpers")


@pytest.mark.parametrize("on", ALL_RUNTIMES)
@pytest.mark.parametrize("name", [
    name if name in QUICK else pytest.param(name, marks=long)
    for name in CASES])
def test_the_result_is_numpys(tmp_path, name, on):
    source, exact, *more = CASES[name]
    case = Case(tmp_path, source, zeros(), A, B, *more, items="64/64", on=on)
    answer = assert_is_double_result(tmp_path, case, exact)
    assert not answer["literals_widened"]


@long
def test_literals_are_widened_for_a_file_that_has_them_so(tmp_path):
    case = Case(tmp_path, kernel("out[i] = (1 - 0.999f) * a[i] * M_PI_F;"),
                zeros(), A, B)
    answer = assert_is_double_result(tmp_path, case, 0.001 * a * np.pi)
    assert answer["literals_widened"]


def test_the_nearer_side(tmp_path):
    case = Case(tmp_path, kernel("out[i] = a[i] * b[i] - 2;", SWITCH),
                zeros(), A, B)
    answer = case.ask("precision", *STRICT)["precision"]
    errors = abs(A * B - np.float32(2) - (a * b - 2))
    assert answer["nearer"] == "reference"
    assert answer["agrees_with_file"] is None
    assert answer["reference"]["off"] == 0
    assert answer["other"]["max_abs"] == errors.max()
    assert answer["other"]["worst_index"] == errors.argmax()


@long
def test_an_error_that_both_have_favours_neither(tmp_path):
    case = Case(tmp_path, kernel("""
        float coarse = (a[i] + 1e5f) * 2 - 2e5f;
        out[i] = coarse * b[i] - 2;""", SWITCH), zeros(), A, B)
    answer = case.ask("precision", *STRICT)["precision"]
    assert answer["nearer"] is None
    assert "much further" in answer["text"]


@long
def test_a_difference_among_doubles_favours_neither(tmp_path):
    case = Case(tmp_path, SWITCH + """
        kernel void k(global double *out, global const float *a) {
            int i = get_global_id(0);
            out[i] = a[i] * 0.1 - 0.15;
        }""", zeros(dtype=np.float64), A)
    answer = case.ask("precision", *STRICT)["precision"]
    assert "in double already" in answer["declined"]


@long
def test_sides_that_compute_different_things_are_not_ranked(tmp_path):
    case = Case(tmp_path, kernel("""
        out[i] = a[i] / b[i];
        #ifdef STRICT
        out[i] *= 1.000001f;
        #endif"""), zeros(), A, B)
    answer = case.ask("precision", *STRICT)["precision"]
    assert "differ in double too" in answer["declined"]


HAZARDS = {
    "x = as_uint(x) & 255;": "bits",
    "x = nextafter(x, 9.0f);": "bits",
    "x = convert_float_rtz(i + 16777217);": "how to round",
    "union { float f; int i; } u; u.f = x; x = u.i;": "union",
    "x = *(int *)&x;": "casts a pointer",
    "x = ((float *)&i)[0];": "casts a pointer",
    "float t = x + y; x = (t - x) - y;": "its own rounding error",
    "x = (x + 12582912.0f) - 12582912.0f;": "its own rounding error",
    "x += 8388608.0f; x -= 8388608.0f;": "its own rounding error",
    "float p = x * y; x = fma(x, y, -p);": "its own rounding error",
    "double d = x / 3.0; y = d; x = d - y;": "its own rounding error",
    "atomic_xchg(out + i, x);": "atomic",
    "x = fract(x, out + i);": "cannot be given doubles",
    "__typeof__(a[0] + 1) t = x;": "type of an expression",
}


@pytest.mark.parametrize("statement", [
    pytest.param(text, marks=() if index in (0, 6) else long)
    for index, text in enumerate(HAZARDS)])
def test_what_depends_on_float_is_declined(tmp_path, statement):
    source = kernel(f"""
        float x = a[i], y = b[i];
        {statement} // HERE
        out[i] = x;""")
    case = Case(tmp_path, source, zeros(), A, B)
    reason = against(tmp_path, case, a + 100)["declined"]
    assert reason.startswith(f"line {line_of(source)} ")
    assert HAZARDS[statement] in reason


@long
def test_a_store_that_has_no_shadow_is_declined(tmp_path):
    case = Case(tmp_path, kernel("""
        ((global float *)b)[i] = a[i] / 3;
        out[i] = b[i] * 7;"""), zeros(), A, B)
    assert "elsewhere" in against(tmp_path, case, a)["declined"]


PIXELS = """
import sys, numpy as np, pyopencl as cl
folder, source, channel = sys.argv[1:]
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
form = cl.ImageFormat(cl.channel_order.RGBA, getattr(cl.channel_type, channel))
pixels = np.load(folder + "/pixels.npy")
flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
images = [cl.Image(context, flags, form, (16, 1), None, pixels) for _ in "ab"]
cl.Program(context, source).build().k(queue, (16,), None, *images).wait()
"""


def record_pixels(folder, channel, pixels):
    pytest.importorskip("pyopencl")
    np.save(folder / "pixels.npy", pixels)
    return record(folder / "run.db", sys.executable, "-W", "ignore", "-c",
                  PIXELS, folder, """
        kernel void k(write_only image2d_t out, read_only image2d_t in) {
            int2 at = (int2)(get_global_id(0), 0);
            write_imagef(out, at, read_imagef(in, at) / 3 * 2.5f);
        }""", channel, on=runtime("pocl"))


def pixels_against(folder, capture, expected):
    expected.tofile(folder / "expected.bin")
    (answer,) = tracer(capture, "precision", "--alone", "--expect",
                       f"0={folder}/expected.bin", on=runtime("pocl"))
    return answer["precision"]


@long
def test_images_of_floats(tmp_path):
    capture = record_pixels(tmp_path, "FLOAT", A)
    exact = np.float32(a / 3 * 2.5)
    answer = pixels_against(tmp_path, capture, exact)
    assert answer["agrees_with_file"]
    assert answer["other"]["off"] == (A / 3 * 2.5 != exact).sum()


@long
def test_a_device_is_not_ranked_by_its_own_conversion_of_pixels(tmp_path):
    pixels = np.arange(64, dtype=np.uint8)
    capture = record_pixels(tmp_path, "UNORM_INT8", pixels)
    assert "pixels" in pixels_against(tmp_path, capture, pixels)["declined"]


def explain(case, folder, exact, *words):
    np.savetxt(folder / "host.txt", exact)
    return cldiverge("explain", case.capture, "--budget", 600, "--expect",
                     f"out={folder}/host.txt", *words, on=runtime("oclgrind"),
                     status=1)


@long
def test_explain_shows_that_a_file_is_the_result_in_double(tmp_path):
    case = Case(tmp_path, kernel("out[i] = (1 - 0.999f) * a[i];"),
                zeros(), A, B)
    (finding,) = explain(case, tmp_path, 0.001 * a, "--json").json["findings"]
    assert finding["cause"] == "math-accuracy" and not finding["guess"]
    assert finding["in_double"]["agrees_with_file"]
    assert "gives what the file holds" in explain(
        case, tmp_path, 0.001 * a).stdout


@long
def test_explain_shows_that_a_file_is_something_else(tmp_path):
    case = Case(tmp_path, kernel("out[i] = a[i] / b[i];"), zeros(), A, B)
    wrong = a / b + (np.arange(COUNT) == 9)
    (finding,) = explain(case, tmp_path, wrong, "--json").json["findings"]
    assert finding["cause"] == "unexplained"
    assert not finding["in_double"]["agrees_with_file"]
    assert finding["in_double"]["reference"]["off"] == 1
    assert finding["in_double"]["reference"]["worst_index"] == 9
    assert finding["in_double"]["nearer"] == "other"
