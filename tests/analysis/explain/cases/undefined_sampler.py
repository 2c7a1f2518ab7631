# Integer coordinates go through a sampler that normalises.
# cause: undefined-operation
# sides: pocl
# verified: yes
from host import App, uniform

app = App("""\
constant sampler_t edge = CLK_NORMALIZED_COORDS_TRUE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 fetch(read_only image2d_t image, sampler_t sampler, int x, int y)
{
    return read_imagef(image, sampler, (int2)(x, y)); // <-
}

kernel void column(global float4 *out, read_only image2d_t in)
{
    out[get_global_id(0)] = fetch(in, edge, 3, get_global_id(0));
}
""")
out = app.empty(16 * 16)
app.run("column", (16,), (16,), out, app.image(16, 16, uniform((16, 16, 4))))
app.read(out)
