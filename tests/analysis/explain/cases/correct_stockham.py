# An FFT swaps two halves of a local array, so one barrier a pass is enough.
# cause: none
# sides: pocl
import numpy as np

from host import App, local, uniform

app = App("""\
#define N 64
#define TIMES(a, b) (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)

kernel void fft(global float2 *rows, constant float2 *roots, local float2 *lds)
{
    int l = get_local_id(0);
    global float2 *row = rows + N * get_global_id(1);
    local float2 *from = lds + 2 * N * get_local_id(1), *to = from + N;
    from[l] = row[l];
    from[l + N / 2] = row[l + N / 2];
    for (int span = 1; span < N; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int k = l & (span - 1);
        float2 w = roots[k * (N / 2 / span)], a = from[l], b = from[l + N / 2];
        b = TIMES(b, w);
        to[2 * l - k] = a + b;
        to[2 * l - k + span] = a - b;
        local float2 *swap = from;
        from = to;
        to = swap;
    }
    // The last pass stored these two itself.
    row[l] = from[l];
    row[l + N / 2] = from[l + N / 2];
}
""")
roots = np.exp(-2j * np.pi * np.arange(32) / 64).astype(np.complex64)
rows = app.buffer(uniform((16, 64, 2), -1, 1))
app.run("fft", (32, 16), (32, 2), rows, app.buffer(roots), local(8 * 256))
app.read(rows)
