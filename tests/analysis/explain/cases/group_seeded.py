# Random numbers are seeded from the work-group, whose size the runtime picks.
# cause: work-group-size
# sides: pocl>intel
# verified: yes
import numpy as np

from host import App, uniform

app = App("""\
static uint next(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

kernel void dither(global uchar *pixels, int width)
{
    uint state = 1 + get_local_id(0) + 977 * get_group_id(1);
    int i = get_global_id(1) * width + get_global_id(0);
    next(&state);
    pixels[i] = add_sat(pixels[i], (uchar)(next(&state) >> 28));
}
""")
pixels = app.buffer(uniform(96 * 80, 0, 256, np.uint8))
app.run("dither", (96, 80), None, pixels, 96)
app.read(pixels)
