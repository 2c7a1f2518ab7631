# record-on: pocl
# explain:
# against: fixed
# truth: The generator prints the scale factor with the user's decimal comma,
#   so the source reads "* 1,5625e-02f" (line 9): a comma operator, and a scale
#   of 1.
# causes: host-choice
# line:
# source: https://github.com/clMathLibraries/clFFT/commit/9daefa739b17b5b81b134c0516c219e7cd43a2c2  # noqa: E501

from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

SRC = r"""
__kernel void butterfly(__global float *v, int gap) {
    int t = get_global_id(0), i = (t / gap) * 2 * gap + t % gap;
    float a = v[i], b = v[i + gap];
    v[i] = a + b;
    v[i + gap] = a - b;
}
__kernel void normalise(__global float *out, __global const float *v) {
    int i = get_global_id(0);
    out[i] = v[i] * $SCALE;
}
""".lstrip("\n")
POINT = "." if FIXED else ","  # stands for the process's locale
n, batch = 64, 8
prg = build(SRC.replace("$SCALE", ("%.4ef" % (1 / n)).replace(".", POINT)))
signal = rng.integers(-50, 50, n * batch).astype(f32)
v, out = up(signal), empty(signal.nbytes)
butterfly = prg.butterfly
for gap in 2 * [1, 2, 4, 8, 16, 32]:  # there and back
    butterfly(q, (signal.size // 2,), (32,), v, i32(gap))
prg.normalise(q, (signal.size,), (64,), out, v)
check(down(out, signal.size, f32), signal)
