# record-on: pocl
# explain: --expect luma=want.npy --kernel tone_luma
# truth: The host asks for full-range output with a define, which the helper
#   for luma ignores: it always compresses to the studio range.
# causes: unexplained
# line:
# source: https://github.com/jellyfin/jellyfin-ffmpeg/pull/451
import numpy as np
import pyopencl as cl

from host import build, check, ctx, down, empty, expect, f32, mend, mf, q, rng

SRC = r"""
__constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
inline float3 roll_off(float3 c, float peak) {
    float top = fmax(fmax(c.x, c.y), c.z);
    return c * (1 + top / (peak * peak)) / (1 + top);
}
inline float to_luma(float3 c) {
    float y = dot(c, (float3)(0.2126f, 0.7152f, 0.0722f));
    y = y * (219 / 255.0f) + 16 / 255.0f;
    return y;
}
__kernel void tone_luma(__global float *luma, __read_only image2d_t frame,
                        float peak) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float3 c = roll_off(read_imagef(frame, exact, at).xyz, peak);
    luma[at.y * get_image_width(frame) + at.x] = to_luma(sqrt(c));
}
""".lstrip("\n")
squeeze = "    y = y * (219 / 255.0f) + 16 / 255.0f;\n"
prg = build(mend(SRC, squeeze, "#ifndef FULL_SWING\n" + squeeze + "#endif\n"),
            "-DFULL_SWING")
w, h, peak = 64, 36, 10
rgba = (peak * rng.random((h, w, 4)) ** 3).astype(f32)
c = rgba[..., :3].astype(np.float64)
top = c.max(2, keepdims=True)
c = np.sqrt(c * (1 + top / peak ** 2) / (1 + top))
want = expect(c @ [0.2126, 0.7152, 0.0722], f32)
form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
frame = cl.Image(ctx, mf.READ_ONLY | mf.COPY_HOST_PTR, form, (w, h),
                 hostbuf=rgba)
luma = empty(w * h * 4)
prg.tone_luma(q, (w, h), None, luma, frame, f32(peak))
check(down(luma, (h, w), f32), want, 1e-5)
