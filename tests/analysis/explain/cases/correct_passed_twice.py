# The target stands in for an unused mask, and one buffer is scaled in place.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
kernel void dim(read_only image2d_t in, read_only image2d_t mask, int masked,
                write_only image2d_t out, global float *from, global float *to)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 gain = masked ? read_imagef(mask, at) : (float4)0.5f;
    write_imagef(out, at, read_imagef(in, at) * gain);
    to[16 * at.y + at.x] = from[16 * at.y + at.x] / 2;
}
""")
source, target = (app.image(16, 16, uniform((16, 16, 4))) for _ in range(2))
levels = app.buffer(uniform(256))
app.run("dim", (16, 16), None, source, target, 0, target, levels, levels)
app.read(levels)
