# A struct is passed without the padding before its vector.
# cause: layout-mismatch
# says: has 20 bytes, but the kernel's takes 32
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
typedef struct {
    float gain;
    float4 tint;
} Look;

kernel void paint(global const float4 *in, global float4 *out, Look look)
{
    int i = get_global_id(0);
    out[i] = in[i] * look.gain * look.tint; // <-
}
""")
pixels, out = uniform((64, 4)), app.empty(16 * 64)
look = np.float32([2, 1, 0.5, 0.25, 4])
app.run("paint", (64,), None, app.buffer(pixels), out, look)
