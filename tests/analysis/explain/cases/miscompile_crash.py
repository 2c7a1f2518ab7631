# The vectorised build crashes, and atomics hand out places in any order.
# cause: miscompile
# sides: pocl>intel
# setting: CL_CONFIG_CPU_VECTORIZER_MODE=8
# verified: yes
import numpy as np
from host import App, uniform

app = App("""\
kernel void append(global int *list, volatile global int *used,
                   global const int *tiles, global const uchar *wanted)
{
    local volatile int start[4];
    const int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
    const int tile = get_global_id(0) / 32;
    if (wanted[tile] && lane == 31)
        start[warp] = atomic_add(used, 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (wanted[tile])
        list[(start[warp] + lane) & 0x3fff] = tiles[get_global_id(0)];
}
""")
N = 16384
out = app.buffer(np.zeros(N, np.int32))
app.run("append", (N,), (128,), out, app.buffer(np.zeros(1, np.int32)),
        app.buffer(np.arange(1, N + 1, dtype=np.int32)),
        app.buffer((uniform(N // 32) < 0.6).astype(np.uint8)))
app.read(out)
