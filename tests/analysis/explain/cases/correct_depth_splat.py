# Points fight for pixels with a key that has no ties; only winners then store.
# cause: none
# sides: pocl>intel
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define W 32

static int pixel(float4 p)
{
    int2 at = convert_int2_sat_rtn(p.xy * (float)W);
    return any(at < 0) || any(at >= W) ? -1 : at.y * W + at.x;
}

static ulong key(float4 p)
{
    return upsample(as_uint(p.z), (uint)get_global_id(0));
}

kernel void nearest(global const float4 *points, volatile global ulong *depth)
{
    float4 p = points[get_global_id(0)];
    if (pixel(p) >= 0)
        atom_min(depth + pixel(p), key(p));
}

kernel void paint(global const float4 *points, global const ulong *depth,
                  global float *shade)
{
    float4 p = points[get_global_id(0)];
    if (pixel(p) >= 0 && depth[pixel(p)] == key(p))
        shade[pixel(p)] = p.w;
}

kernel void resolve(global const ulong *depth, global float *shade)
{
    size_t i = get_global_id(0);
    shade[i] = depth[i] == ULONG_MAX ? 0.5f : 2 * shade[i];
}
""")
cloud = uniform((2048, 4), -0.2, 1.2)
cloud[:, 2] = uniform(2048, 1, 5, np.int32)
cloud[77, 0] = 1e30
points, depth, shade = app.buffer(cloud), app.empty(8192), app.empty(4096)
cl.enqueue_fill_buffer(app.queue, depth, np.uint8(255), 0, 8192)
app.run("nearest", (2048,), (64,), points, depth)
app.run("paint", (2048,), (64,), points, depth, shade)
app.run("resolve", (1024,), (64,), depth, shade)
app.read(shade)
