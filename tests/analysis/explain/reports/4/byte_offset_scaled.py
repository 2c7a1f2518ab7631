# record-on: pocl
# explain:
# truth: Uploads go through a view of bytes, whose index the host multiplies by
#   the element size of the buffer underneath. The second array lands four
#   times too far on, and the kernel reads a part of the buffer that was never
#   written.
# causes: uninitialized-memory
# line:
# source: https://github.com/m4rs-mt/ILGPU/commit/a003daf3c32fec2865cc496687a2c50b238b6c9e  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, ceil_to, check, down, empty, f32, i32, q, rng

SRC = r"""
typedef struct { int start, count; } View;
float at(__global const float *store, View v, int i) {
    return store[v.start + clamp(i, 0, v.count - 1)];
}
__kernel void weighted_slope(__global float *out, __global const float *store,
                             int height_at, int weight_at, int n) {
    View height = {height_at, n}, weight = {weight_at, n};
    int i = get_global_id(0);
    if (i >= n) return;
    float slope = at(store, height, i + 1) - at(store, height, i - 1);
    out[i] = slope * at(store, weight, i);
}
""".lstrip("\n")
prg = build(SRC)


class Store:
    item = 4

    def __init__(self, capacity):
        self.buf, self.used = empty(capacity * self.item), 0

    def append(self, a):
        start, self.used = self.used, self.used + a.size
        self.write(a.view(np.uint8), start * self.item)
        return i32(start)

    def write(self, view, index):
        unit = view.itemsize if FIXED else self.item
        cl.enqueue_copy(q, self.buf, view, dst_offset=index * unit)


n, store = 300, Store(2048)
height, weight = rng.uniform(1, 9, (2, n)).astype(f32)
out = empty(n * 4)
prg.weighted_slope(q, (ceil_to(n, 64),), (64,), out, store.buf,
                   store.append(height), store.append(weight), i32(n))
p = np.pad(height, 1, "edge")
check(down(out, n, f32), (p[2:] - p[:-2]) * weight)
