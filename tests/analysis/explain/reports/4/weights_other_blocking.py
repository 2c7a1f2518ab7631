# record-on: pocl
# explain:
# against: fixed
# truth: The table that matches a kernel's weight format to a repacking names a
#   look-alike format, so repack is built with another order inside the blocks
#   than quantised_layer reads. The report does not say which format was
#   confused.
# causes: host-choice
# line:
# source: https://github.com/openvinotoolkit/openvino/pull/20132
import numpy as np

from host import FIXED, build, check, down, empty, f32, i32, q, rng, up

REPACK = r"""
#define BLOCK(o, i) (((o) / 16 * (ins / 4) + (i) / 4) * 64)
#define O16_I4(o, i) (BLOCK(o, i) + (o) % 16 * 4 + (i) % 4)
#define I4_O16(o, i) (BLOCK(o, i) + (i) % 4 * 16 + (o) % 16)
__kernel void repack(__global char *packed, __global const char *plain) {
    int i = get_global_id(0), o = get_global_id(1), ins = get_global_size(0);
    packed[PLACE(o, i)] = plain[o * ins + i];
}
""".lstrip("\n")
LAYER = r"""
int dot4(char4 a, uchar4 b) {
    int4 p = convert_int4(a) * convert_int4(b);
    return p.x + p.y + p.z + p.w;
}
__kernel void quantised_layer(__global float *y, __global const uchar4 *x,
                              __global const char4 *w, int quads, float step) {
    int o = get_global_id(0), row = get_global_id(1), acc = 0;
    for (int k = 0; k < quads; k++)
        acc += dot4(w[(o / 16 * quads + k) * 16 + o % 16], x[row * quads + k]);
    y[row * get_global_size(0) + o] = acc * step;
}
""".lstrip("\n")
places = {"outputs16_inputs4": "O16_I4" if FIXED else "I4_O16",
          "inputs4_outputs16": "I4_O16"}
rows, ins, outs = 3, 64, 32
w = rng.integers(-100, 101, (outs, ins)).astype(np.int8)
x = rng.integers(0, 256, (rows, ins)).astype(np.uint8)
packed, y = empty(w.nbytes), empty(rows * outs * 4)
build(REPACK, "-DPLACE=" + places["outputs16_inputs4"]).repack(
    q, (ins, outs), None, packed, up(w))
build(LAYER).quantised_layer(q, (outs, rows), (16, 1), y, up(x), packed,
                             i32(ins // 4), f32(1 / 256))
check(down(y, (rows, outs), f32), x.astype(int) @ w.T.astype(int) / 256)
