# A pyramid of halves rounds its sizes up, and the third level's height is odd.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
#define TEXEL(x, y) vload_half4((y) * width + (x), fine) // <-

kernel void shrink(global const half *fine, global half *coarse, int width)
{
    int x = get_global_id(0), y = get_global_id(1);
    int right = min(2 * x + 1, width - 1);
    float4 upper = TEXEL(2 * x, 2 * y) + TEXEL(right, 2 * y);
    float4 lower = TEXEL(2 * x, 2 * y + 1) + TEXEL(right, 2 * y + 1); // <-
    vstore_half4(0.25f * (upper + lower), y * get_global_size(0) + x, coarse);
}
""")
width, height = 96, 60
level = app.padded(uniform((height, width, 4), dtype=np.float16))
for _ in range(5):
    size = (width + 1) // 2, (height + 1) // 2
    smaller = app.padded(np.zeros((*size, 4), np.float16))
    app.run("shrink", size, None, level, smaller, width)
    level, (width, height) = smaller, size
app.read(level)
