# The halo's sides are loaded and its corners are not, which Sobel needs.
# cause: uninitialized-memory
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define T 8
#define PIXEL(dx, dy) \\
    in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)]

kernel void sobel(global const uchar *in, global uchar *out, int w, int h)
{
    local short t[T + 2][T + 2]; // <-
    int x = get_global_id(0), y = get_global_id(1);
    int i = get_local_id(0) + 1, j = get_local_id(1) + 1;
    t[j][i] = PIXEL(0, 0);
    if (i == 1)
        t[j][0] = PIXEL(-1, 0);
    if (i == T)
        t[j][T + 1] = PIXEL(1, 0);
    if (j == 1)
        t[0][i] = PIXEL(0, -1);
    if (j == T)
        t[T + 1][i] = PIXEL(0, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    int falling = t[j + 1][i + 1] - t[j - 1][i - 1]; // <-
    int rising = t[j - 1][i + 1] - t[j + 1][i - 1]; // <-
    int gx = 2 * (t[j][i + 1] - t[j][i - 1]) + falling + rising;
    int gy = 2 * (t[j + 1][i] - t[j - 1][i]) + falling - rising;
    out[y * w + x] = convert_uchar_sat(abs(gx) + abs(gy)); // <-
}
""")
out = app.empty(64 * 48)
app.run("sobel", (64, 48), (8, 8),
        app.buffer(uniform((48, 64), 0, 40, np.uint8)), out, 64, 48)
app.read(out)
