# One kernel reads before its input and adds to an output that is not cleared.
# cause: out-of-bounds uninitialized-memory
# sides: pocl
from host import App, uniform

app = App("""\
kernel void variation(global const float *in, global float *total, int n)
{
    int row = get_global_id(0);
    for (int j = 0; j < n; j++) {
        float before = in[row * n + j - 1]; // <-
        total[row] += fabs(in[row * n + j] - before); // <-
    }
}
""")
total = app.empty(4 * 64)
app.run("variation", (64,), (16,), app.padded(uniform(64 * 32)), total, 32)
app.read(total)
