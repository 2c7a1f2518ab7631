# native_rsqrt in a tiled N-body step, repeated.
# cause: math-accuracy
# sides: pocl>intel
from host import App, local, uniform

app = App("""\
#pragma OPENCL FP_CONTRACT OFF

static float3 pull(float4 self, float4 other)
{
    float3 d = other.xyz - self.xyz;
    float square = d.x * d.x + d.y * d.y + d.z * d.z + 0.01f;
    float inverse = native_rsqrt(square); // <-
    return d * (other.w * inverse * inverse * inverse);
}

kernel void advance(global const float4 *old, global float4 *next,
                    local float4 *tile)
{
    float4 self = old[get_global_id(0)];
    float3 a = 0;
    for (int t = 0; t < get_num_groups(0); t++) {
        tile[get_local_id(0)] = old[t * get_local_size(0) + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < get_local_size(0); j++)
            a += pull(self, tile[j]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    next[get_global_id(0)] = self + (float4)(a * 0.001f, 0);
}
""")
old, new = app.buffer(uniform(4 * 256)), app.empty(16 * 256)
for _ in range(4):
    app.run("advance", (256,), (32,), old, new, local(512))
    old, new = new, old
app.read(old)
