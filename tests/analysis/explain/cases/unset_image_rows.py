# The range is rounded down, so the image's last rows are never written.
# cause: uninitialized-memory
# sides: pocl
from host import App, uniform

app = App("""\
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void invert(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, 1 - read_imagef(in, nearest, at));
}

kernel void grey(read_only image2d_t in, global float *out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 p = read_imagef(in, nearest, at); // <-
    out[at.y * get_image_width(in) + at.x] = p.x + p.y + p.z;
}
""")
picture, inverse = app.image(32, 30, uniform((30, 32, 4))), app.image(32, 30)
out = app.empty(4 * 32 * 30)
app.run("invert", (32, 30 // 8 * 8), (8, 8), picture, inverse)
app.run("grey", (32, 30), (8, 2), inverse, out)
app.read(out)
