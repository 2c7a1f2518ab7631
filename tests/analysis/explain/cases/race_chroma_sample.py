# All four pixels of a block store their own colour in its one chroma sample.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
static uchar weigh(int4 p, int r, int g, int b, int bias)
{
    int sum = mad24(r, p.x, mad24(g, p.y, mad24(b, p.z, 128)));
    return convert_uchar_sat((sum >> 8) + bias);
}

kernel void to_nv12(global const uchar4 *rgba, global uchar *luma,
                    global uchar2 *chroma, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    int4 p = convert_int4(rgba[y * width + x]);
    luma[y * width + x] = weigh(p, 66, 129, 25, 16);
    uchar2 uv = (uchar2)(weigh(p, -38, -74, 112, 128),
                         weigh(p, 112, -94, -18, 128));
    chroma[y / 2 * (width / 2) + x / 2] = uv; // <-
}
""")
# The picture has black bars, in which the four agree.
picture = np.zeros((192, 256, 4), np.uint8)
picture[32:160] = uniform((128, 256, 4), 0, 256, np.uint8)
frame = app.empty(192 * 256 * 3 // 2)
app.run("to_nv12", (256, 192), (16, 8), app.buffer(picture),
        frame.get_sub_region(0, 192 * 256),
        frame.get_sub_region(192 * 256, 96 * 256), 256)
app.read(frame)
