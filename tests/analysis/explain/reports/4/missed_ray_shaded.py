# record-on: intel
# explain: --device portable
# truth: A ray that hits nothing keeps the index -1, with which line 20 reads
#   before the table. The value is multiplied by zero, so unless it is not
#   finite the fault is latent on CPUs. The report, on a ray tracer that fails
#   on one system only, names an index out of bounds but not which one.
# causes: out-of-bounds
# line: 20
# source: https://github.com/aparapi/aparapi/issues/48
import numpy as np

from host import build, check, down, empty, f32, i32, mend, q, up

SRC = r"""
float entry(float3 ray, float4 ball) {
    float along = dot(ray, ball.xyz);
    float room = ball.w * ball.w - dot(ball.xyz, ball.xyz) + along * along;
    return room > 0 ? along - sqrt(room) : FLT_MAX;
}
__kernel void trace(__global float *image, __global const float4 *balls,
                    __global const float *albedo, int count) {
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    float3 ray = normalize((float3)(2 * x + 1 - side, 2 * y + 1 - side, side));
    int hit = -1;
    float nearest = FLT_MAX;
    for (int b = 0; b < count; b++) {
        float t = entry(ray, balls[b]);
        if (t < nearest) {
            nearest = t;
            hit = b;
        }
    }
    float light = hit < 0 ? 0 : 1 / nearest;
    image[y * side + x] = 0.125f + light * albedo[hit];
}
""".lstrip("\n")
prg = build(mend(SRC, "albedo[hit]", "albedo[max(hit, 0)]"))
side = 32
balls = np.array([(-2, 1, 6, 1.5), (1, -1, 5, 1.25), (2, 2, 8, 2)], f32)
albedo = np.array([0.9, 0.5, 0.7], f32)
image = empty(side * side * 4)
prg.trace(q, (side, side), (8, 8), image, up(balls), up(albedo), i32(3))
y, x = 2 * np.mgrid[:side, :side] + 1.0 - side
ray = np.stack([x, y, np.full_like(x, side)], 2)
along = ray / np.linalg.norm(ray, axis=2, keepdims=True) @ balls[:, :3].T
room = balls[:, 3] ** 2 - (balls[:, :3] ** 2).sum(1) + along ** 2
t = np.where(room > 0, along - np.sqrt(np.abs(room)), np.inf)
want = 0.125 + albedo[t.argmin(2)] / t.min(2)
check(down(image, (side, side), f32), want, 1e-4)
