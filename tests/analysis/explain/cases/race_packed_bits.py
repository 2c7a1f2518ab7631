# Neighbours set bits of one word, and another kernel uses atomics.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void mark(global const float *in, global uint *bits)
{
    uint i = get_global_id(0);
    if (in[i] > 0.5f)
        bits[i >> 5] |= 1u << (i & 31); // <-
}

kernel void count(global const uint *bits, global uint *total)
{
    atomic_add(total, popcount(bits[get_global_id(0)]));
}
""")
bits, total = (app.buffer(np.zeros(n, np.uint32)) for n in (64, 1))
app.run("mark", (2048,), (64,), app.buffer(uniform(2048)), bits)
app.run("count", (64,), (16,), bits, total)
app.read(total)
