# The range is rounded up, and writes to an image are not clamped.
# cause: out-of-bounds
# verified: yes
# sides: oclgrind
from host import App

app = App("""\
kernel void ramp(write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, (float4)(at.x, at.y, 0, 1)); // <-
}
""")
app.run("ramp", (32, 24), (8, 8), app.image(32, 20))
app.queue.finish()
