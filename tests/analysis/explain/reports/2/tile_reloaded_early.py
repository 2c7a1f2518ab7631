# record-on: pocl
# explain:
# against: intel
# truth: The barrier before the next tile is loaded is compiled out for devices
#   assumed to run a whole group in lockstep, so lines 14 and 15 overwrite the
#   tiles while other work-items still read them at lines 20 and 23.
# causes: data-race
# line: 14 15 20 23
# source: https://github.com/ggml-org/ggml/commit/981a41bb6f221359f405c9b838a4e82742a9c2c0  # noqa: E501
import numpy as np

from host import build, ceil_to, check, down, empty, f32, i32, mend, q, rng, up

SRC = r"""
#define TILE 16
__kernel void attend(__global float4 *out, __global const float4 *query,
                     __global const float4 *key, __global const float4 *value,
                     int queries, int keys) {
    __local float4 k_tile[TILE], v_tile[TILE];
    int row = get_global_id(0), me = get_local_id(0);
    float4 mine = row < queries ? query[row] : 0, acc = 0;
    float top = -1e30f, total = 0;
    for (int first = 0; first < keys; first += TILE) {
#if LOCKSTEP < 64
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        for (int j = me; j < TILE; j += get_local_size(0)) {
            k_tile[j] = key[first + j];
            v_tile[j] = value[first + j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row >= queries) continue;
        for (int j = 0; j < TILE; j++) {
            float score = 0.5f * dot(mine, k_tile[j]);
            float next = fmax(top, score);
            float keep = exp(top - next), weight = exp(score - next);
            acc = acc * keep + weight * v_tile[j];
            total = total * keep + weight;
            top = next;
        }
    }
    if (row < queries)
        out[row] = acc / total;
}
""".lstrip("\n")
prg = build(mend(SRC, "#if LOCKSTEP < 64", "#if GROUP > LOCKSTEP"),
            "-DLOCKSTEP=64 -DGROUP=128")
queries, keys = 200, 64
a, k, v = (rng.standard_normal((m, 4)).astype(f32)
           for m in (queries, keys, keys))
weight = np.exp(0.5 * a.astype(np.float64) @ k.T)
out = empty(a.nbytes)
prg.attend(q, (ceil_to(queries, 128),), (128,), out, up(a), up(k), up(v),
           i32(queries), i32(keys))
check(down(out, a.shape, f32), weight @ v / weight.sum(1)[:, None], 1e-5)
