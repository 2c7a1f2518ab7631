# Infinity marks a missing edge.
# cause: build-flag
# sides: pocl>intel
# options: --add-flags '-cl-mad-enable -cl-fast-relaxed-math'
# flags: -cl-finite-math-only|-cl-fast-relaxed-math
import numpy as np

from host import App, uniform

app = App("""\
static bool is_edge(float weight)
{
    return weight != INFINITY; // <-
}

kernel void degree(global const float *weights, global int *out, int n)
{
    int count = 0;
    for (int j = 0; j < n; j++)
        if (is_edge(weights[get_global_id(0) * n + j])) // <-
            count++;
    out[get_global_id(0)] = count;
}
""")
weights = uniform(64 * 64)
weights[weights > 0.3] = np.inf
out = app.empty(4 * 64)
app.run("degree", (64,), (16,), app.buffer(weights), out, 64)
app.read(out)
