# Buffers with room to spare, and data that resemble other types.
# cause: none
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void half_of(global const float *in, global const int *pairs,
                    global const float3 *points, global float *out)
{
    int i = get_global_id(0);
    out[i] = in[i] + pairs[2 * i] + pairs[2 * i + 1] + points[i].x;
}
""")
out = app.empty(4 * 96)
app.run("half_of", (96,), (32,), app.buffer(uniform(192)),
        app.buffer(uniform((96, 2), 1, 9, np.int32) * np.int32([1, 0])),
        app.buffer(uniform((128, 4))), out)
app.read(out)
