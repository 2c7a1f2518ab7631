# record-on: intel
# explain:
# against: fixed
# truth: An upload into the front of a buffer takes its length from the whole
#   target, not from the source, so whatever follows the source in host memory
#   overwrites the rest of the table. Here the source lies in a larger pool,
#   which keeps the run repeatable.
# causes: host-input host-choice
# line:
# source: https://github.com/m4rs-mt/ILGPU/commit/e614a84a53d3262016d9d47ae9907e58f05ad013  # noqa: E501
import ctypes

import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, f32, q, rng, up

SRC = r"""
__kernel void default_gains(__global float *gain) {
    gain[get_global_id(0)] = 1.0f;
}
__kernel void calibrate(__global float *out, __global const short *raw,
                        __global const float *gain, float floor_level) {
    int channel = get_global_id(0);
    int i = get_global_id(1) * get_global_size(0) + channel;
    out[i] = (raw[i] - floor_level) * gain[channel];
}
""".lstrip("\n")
prg = build(SRC)
channels, measured, frames = 64, 40, 12
pool = rng.uniform(-50, 50, 256).astype(f32)
gains = pool[:measured]
gains[:] = rng.uniform(0.8, 1.2, measured)


def copy_from_host(target, source):
    size = source.nbytes if FIXED else target.size
    memory = (ctypes.c_char * size).from_address(source.ctypes.data)
    cl.enqueue_copy(q, target, memory)


raw = rng.integers(100, 4000, (frames, channels)).astype(np.int16)
table, out = empty(channels * 4), empty(raw.size * 4)
prg.default_gains(q, (channels,), None, table)
copy_from_host(table, gains)
prg.calibrate(q, (channels, frames), (16, 4), out, up(raw), table, f32(64))
full = np.concatenate([gains, np.ones(channels - measured, f32)])
check(down(out, raw.shape, f32), (raw.astype(f32) - 64) * full)
