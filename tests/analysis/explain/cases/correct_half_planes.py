# Work-items narrow their own floats to halves in place, with infinities.
# cause: none
# sides: pocl>oclgrind
import numpy as np

from host import App, uniform

app = App("""\
kernel void narrow(global const float *wide, global half *packed)
{
    size_t i = get_global_id(0);
    float8 v = vload8(i, wide);
    barrier(CLK_GLOBAL_MEM_FENCE);
    size_t start = get_group_id(0) * get_local_size(0);
    vstore_half8_rte(v, 2 * start + get_local_id(0), packed);
}

kernel void attend(global const half *packed, global float *largest)
{
    size_t start = get_group_id(0) * get_local_size(0);
    float8 v = vload_half8(2 * start + get_local_id(0), packed);
    float4 m = fmax(v.lo, v.hi);
    largest[get_global_id(0)] = fmax(fmax(m.x, m.y), fmax(m.z, m.w));
}
""")
scores = uniform((256, 8), -900, 900)
scores[np.tri(256, 8, -100, dtype=bool)] = -np.inf
both, largest = app.buffer(scores), app.empty(4 * 256)
app.run("narrow", (256,), (32,), both, both)
app.run("attend", (256,), (32,), both, largest)
app.read(largest)
