# The specification sets no bound for a sampler's interpolation.
# cause: math-accuracy
# sides: pocl>intel
from host import App, uniform

app = App("""\
constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void resize(read_only image2d_t in, write_only image2d_t out, float d)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 from = (convert_float2(at) + 0.5f) * d;
    float4 colour = read_imagef(in, smooth, from); // <-
    write_imagef(out, at, colour);
}
""")
app.run("resize", (40, 40), (8, 8), app.image(27, 27, uniform((27, 27, 4))),
        app.image(40, 40), 0.025)
app.queue.finish()
