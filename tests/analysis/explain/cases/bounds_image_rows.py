# The range is wider than the image, so that writes run past each row's end.
# cause: out-of-bounds
# says: pixels outside an image
# sides: oclgrind
from host import App

app = App("""\
kernel void ramp(write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, (float4)(at.x, at.y, 0, 1)); // <-
}
""")
app.run("ramp", (16, 7), (8, 1), app.image(12, 8))
