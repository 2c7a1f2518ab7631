# An index that is computed from the width of an image.
# cause: none
# sides: oclgrind
from host import App, uniform

app = App("""\
kernel void paint(write_only image2d_t out, global const float4 *colours)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, colours[at.x + at.y * get_image_width(out)]);
}
""")
app.run("paint", (4, 4), (2, 2), app.image(4, 4), app.buffer(uniform(64)))
