# Of an image's tone curve, only the power is free to differ.
# cause: math-accuracy
# sides: pocl>intel
from host import App, uniform

app = App("""\
static float3 encode(float3 linear)
{
    float3 raised = pow(linear, (float3)(1 / 2.4f)); // <-
    float3 curved = fma(raised, (float3)(1.055f), (float3)(-0.055f));
    return select(curved, 12.92f * linear, linear < 0.0031308f);
}

kernel void to_srgb(read_only image2d_t in, write_only image2d_t out, int ev)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 p = read_imagef(in, at);
    float3 lit = clamp(ldexp(p.xyz, ev), 0.0f, 1.0f);
    write_imagef(out, at, (float4)(encode(lit), floor(p.w + 0.5f)));
}
""")
app.run("to_srgb", (48, 32), (8, 8), app.image(48, 32, uniform((32, 48, 4))),
        app.image(48, 32), -1)
app.queue.finish()
