# record-on: intel
# explain:
# against: fixed
# truth: Setting the seed does not rewind the counter-based generator's
#   position, so the second trial with the same seed passes another position to
#   keep_mask and drops other units.
# causes: host-choice
# line:
# source: https://github.com/artyom-beilis/dlprimitives/commit/8bfd25dc819316f101cc37e61c2e20bc7e552436  # noqa: E501
import numpy as np

from host import FIXED, build, check, down, empty, f32, q, rng, up

SRC = r"""
uint scramble(ulong key, ulong position) {
    ulong z = key + position * 0x9E3779B97F4A7C15UL;
    z = (z ^ z >> 31) * 0xD6E8FEB86659FD93UL;
    z = (z ^ z >> 29) * 0xD6E8FEB86659FD93UL;
    return (uint)(z >> 32);
}
__kernel void keep_mask(__global float *mask, ulong seed, ulong position,
                        float keep) {
    size_t i = get_global_id(0);
    float draw = (scramble(seed, position + i) >> 8) * 0x1p-24f;
    mask[i] = draw < keep ? 1.0f : 0.0f;
}
__kernel void drop(__global float *y, __global const float *x,
                   __global const float *mask, float gain) {
    size_t i = get_global_id(0);
    y[i] = x[i] * mask[i] * gain;
}
""".lstrip("\n")
prg = build(SRC)
keep_mask, drop = prg.keep_mask, prg.drop


class Generator:
    key = position = 0

    def seed(self, key):
        self.key = key
        if FIXED:
            self.position = 0

    def take(self, count):
        self.position += count
        return np.uint64(self.key), np.uint64(self.position - count)


n, generator = 768, Generator()
x = up(rng.standard_normal(n).astype(f32))
mask, y = empty(n * 4), empty(n * 4)


def trial(seed):
    generator.seed(seed)
    keep_mask(q, (n,), (64,), mask, *generator.take(n), f32(0.5))
    drop(q, (n,), (64,), y, x, mask, f32(2))
    return down(y, n, f32)


first = trial(2024)
check(trial(2024), first)
