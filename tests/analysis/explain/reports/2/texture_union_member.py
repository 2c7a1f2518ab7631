# record-on: intel
# explain: --expect value=want.npy --kernel shade
# truth: The branch for cell textures takes its mapping from the union's member
#   for rings, where it lies at another offset, so it reads other parameters as
#   scale and shift.
# causes: unexplained
# line:
# source: https://github.com/LuxCoreRender/LuxCore/commit/4ad5521ecf75cba099392fd2a7ead0fbff8fadcb  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
typedef struct { float su, sv, du, dv; } Mapping;
typedef struct { float pitch; Mapping map; } Rings;
typedef struct { float gain, lift, power; Mapping map; } Cells;
typedef struct {
    int kind;
    union { Rings rings; Cells cells; } as;
} Texture;
inline float2 place(__global const Mapping *m, float2 uv) {
    return (float2)(uv.x * m->su + m->du, uv.y * m->sv + m->dv);
}
inline float evaluate(__global const Texture *t, float2 uv) {
    if (t->kind == 0)
        return t->as.rings.pitch * length(place(&t->as.rings.map, uv));
    float2 p = place(&t->as.rings.map, uv);
    float2 d = p - floor(p) - 0.5f;
    return t->as.cells.lift +
           t->as.cells.gain * pow(dot(d, d), t->as.cells.power);
}
__kernel void shade(__global float *value, __global const Texture *textures,
                    __global const int *which, __global const float2 *uv) {
    int i = get_global_id(0);
    value[i] = evaluate(textures + which[i], uv[i]);
}
""".lstrip("\n")
prg = build(mend(SRC, "p = place(&t->as.rings", "p = place(&t->as.cells"))
textures = np.zeros(3, [("kind", i32), ("words", f32, 7)])
textures["kind"] = 0, 1, 1
textures["words"] = [[0.5, 2, 2, 1, 1, 0, 0], [2, 0.25, 1.5, 4, 4, 0, 0.5],
                     [1, 0.5, 2, 8, 2, 0.25, 0]]
n = 512
which = rng.integers(0, 3, n).astype(i32)
uv = (rng.integers(0, 1024, (n, 2)) / 1024).astype(f32)
t = textures["words"][which].astype(np.float64)
rings = t[:, 0] * np.hypot(*(uv * t[:, 1:3] + t[:, 3:5]).T)
d = (uv * t[:, 3:5] + t[:, 5:7]) % 1 - 0.5
cells = t[:, 1] + t[:, 0] * (d * d).sum(1) ** t[:, 2]
want = expect(np.where(which == 0, rings, cells), f32)
value = empty(n * 4)
prg.shade(q, (n,), (64,), value, up(textures), up(which), up(uv))
check(down(value, n, f32), want, 1e-5)
