# record-on: pocl
# explain: --device 'intel(r) opencl'
# truth: The host sizes the local cache from the span that the first work-group
#   needs. Groups whose span starts at another phase need one pixel more, and
#   line 17 reads it past the cache, which leaves stripes.
# causes: out-of-bounds
# line: 17
# source: https://github.com/ImageMagick/ImageMagick/commit/0c660f2ff8899401be4acf0ce539f0441ebc370e  # noqa: E501
import numpy as np
import pyopencl as cl

from host import (FIXED, build, ceil_to, check, down, empty, f32, i32, q, rng,
                  up)

SRC = r"""
float centre(int x, float step) { return (x + 0.5f) * step; }
float tent(float d, float reach) { return fmax(1 - fabs(d) / reach, 0.0f); }
__kernel void shrink_rows(__global float *dst, __global const float *src,
                          int src_w, int dst_w, float step, float reach,
                          __local float *cache, int cached) {
    int x = get_global_id(0), y = get_global_id(1);
    int x0 = get_group_id(0) * get_local_size(0);
    int first = max((int)(centre(x0, step) - reach + 0.5f), 0);
    event_t e = async_work_group_copy(cache, src + y * src_w + first,
                                      min(cached, src_w - first), 0);
    wait_group_events(1, &e);
    if (x >= dst_w) return;
    float c = centre(x, step), sum = 0, total = 0;
    int stop = min((int)(c + reach + 0.5f), src_w);
    for (int s = max((int)(c - reach + 0.5f), 0); s < stop; s++) {
        float k = tent(s + 0.5f - c, reach);
        sum += k * cache[s - first];
        total += k;
    }
    dst[y * dst_w + x] = sum / total;
}
""".lstrip("\n")
prg = build(SRC)
src_w, dst_w, h, group = 331, 256, 6, 32
step = src_w / dst_w
reach = 2 * step
if FIXED:
    cached = int(np.ceil((group - 1) * step + 2 * reach))
else:
    cached = (int((group - 0.5) * step + reach + 0.5)
              - int(0.5 * step - reach + 0.5) + 1)
img = rng.uniform(100, 200, (h, src_w)).astype(f32)
dst = empty(h * dst_w * 4)
prg.shrink_rows(q, (ceil_to(dst_w, group), h), (group, 1), dst, up(img),
                i32(src_w), i32(dst_w), f32(step), f32(reach),
                cl.LocalMemory(cached * 4), i32(cached))
d = np.arange(src_w)[:, None] + 0.5 - (np.arange(dst_w) + 0.5) * step
k = np.maximum(1 - np.abs(d) / reach, 0)
check(down(dst, (h, dst_w), f32), img @ (k / k.sum(0)), 0.01)
