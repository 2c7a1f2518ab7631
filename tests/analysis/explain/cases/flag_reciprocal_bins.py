# A division becomes a product, and samples on a bin's edge fall below it.
# cause: build-flag
# sides: pocl
# options: --add-flags -cl-fast-relaxed-math
# flags: -cl-unsafe-math-optimizations
import numpy as np

from host import App, uniform

app = App("""\
#define BINS 64

static int bin_of(float energy)
{
    return min((int)(energy / WIDTH), BINS - 1); // <-
}

kernel void spectrum(global const ushort *counts, int n, global uint *bins)
{
    local uint mine[BINS];
    mine[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(mine + bin_of(counts[i])); // <-
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(bins + get_local_id(0), mine[get_local_id(0)]);
}
""", "-DWIDTH=41.0f")
bins = app.buffer(np.zeros(64, np.uint32))
app.run("spectrum", (256,), (64,),
        app.buffer(uniform(6000, 0, 2600, np.uint16)), 6000, bins)
app.read(bins)
