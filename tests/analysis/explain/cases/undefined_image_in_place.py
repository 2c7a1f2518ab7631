# One image is both the source and the target.
# cause: undefined-operation
# says: are the same image
# sides: pocl
from host import App, uniform

app = App("""\
kernel void dim(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, at) / 2); // <-
}
""")
image = app.image(16, 16, uniform((16, 16, 4)))
app.run("dim", (16, 16), None, image, image)
app.queue.finish()
