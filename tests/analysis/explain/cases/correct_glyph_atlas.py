# Most of an atlas is never written, and only its glyphs are sampled.
# cause: none
# sides: pocl>intel
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
constant sampler_t nearest = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void rasterise(global const uchar *rows, write_only image2d_t atlas)
{
    int x = get_global_id(0), y = get_global_id(1);
    int bit = rows[y - get_global_offset(1)] >> (x & 7) & 1;
    write_imagef(atlas, (int2)(x, y), (float4)(bit));
}

kernel void print(read_only image2d_t atlas, constant int2 *corners,
                  global const uchar *text, global float4 *page)
{
    int x = get_global_id(0), y = get_global_id(1);
    uchar letter = text[x / 8];
    int2 at = corners[letter % 3] + (int2)(x % 8, y);
    float4 ink = read_imagef(atlas, nearest, at);
    page[y * get_global_size(0) + x] = letter == 3 ? (float4)(0) : ink;
}
""")
atlas, page = app.image(64, 64), app.empty(16 * 128 * 8)
corners = np.int32([[0, 0], [24, 8], [56, 56]])
for corner in corners[:2].tolist():
    app.run("rasterise", (8, 8), (8, 8),
            app.buffer(uniform(8, 0, 256, np.uint8)), atlas,
            global_offset=tuple(corner))
cl.enqueue_copy(app.queue, atlas, uniform((8, 8, 4)), origin=(56, 56),
                region=(8, 8))
app.run("print", (128, 8), (16, 4), atlas, app.buffer(corners),
        app.buffer(uniform(16, 0, 4, np.uint8)), page)
app.read(page)
