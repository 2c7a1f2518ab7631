# The clamp lets the row after the last one through.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
static float4 pixel(global const uchar4 *image, int x, int y, int w, int h)
{
    x = clamp(x, 0, w - 1);
    y = clamp(y, 0, h);
    return convert_float4(image[y * w + x]); // <-
}

kernel void blur(global const uchar4 *in, global uchar4 *out, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    float4 sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += pixel(in, x + dx, y + dy, w, h);
    out[y * w + x] = convert_uchar4_sat_rte(sum * 0.111f);
}
""")
out = app.empty(4 * 200 * 150)
app.run("blur", (208, 160), (16, 16),
        app.padded(uniform((150, 200, 4), 0, 256, np.uint8)), out, 200, 150)
app.read(out)
