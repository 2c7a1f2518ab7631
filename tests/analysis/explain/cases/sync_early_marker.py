# The marker that the second queue waits for comes before the blur, not after.
# cause: missing-sync
# sides: pocl
import pyopencl as cl

from host import App, uniform

app = App("""\
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define HERE (int2)(get_global_id(0), get_global_id(1))

kernel void expose(read_only image2d_t in, write_only image2d_t out)
{
    write_imagef(out, HERE, 2 * read_imagef(in, edge, HERE));
}

kernel void blur(read_only image2d_t in, write_only image2d_t out)
{
    float4 sum = read_imagef(in, edge, HERE - (int2)(1, 0)) +
                 read_imagef(in, edge, HERE + (int2)(1, 0));
    write_imagef(out, HERE, 0.5f * sum);
}

kernel void encode(read_only image2d_t in, global uchar4 *out)
{
    out[HERE.y * get_image_width(in) + HERE.x] =
        convert_uchar4_sat(127 * read_imagef(in, edge, HERE));
}
""")
encoder = app.new_queue()
raw, bright = app.image(32, 32, uniform((32, 32, 4))), app.image(32, 32)
soft, out = app.image(32, 32, uniform((32, 32, 4))), app.empty(4 * 32 * 32)
app.run("expose", (32, 32), (8, 8), raw, bright)
ready = cl.enqueue_marker(app.queue)
app.run("blur", (32, 32), (8, 8), bright, soft)
app.queue.flush()
app.run("encode", (32, 32), (8, 8), soft, out, queue=encoder, wait_for=[ready])
app.read(out, queue=encoder)
app.queue.finish()
