# Only the upper triangle is written, and only that is read.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
kernel void distances(global const float2 *p, global float *d, int n)
{
    int i = get_global_id(1), j = get_global_id(0);
    if (j > i)
        d[i * n + j] = fabs(p[i].x - p[j].x) + fabs(p[i].y - p[j].y);
}

kernel void nearest(global const float *d, global float *out, int n)
{
    int i = get_global_id(0);
    float best = INFINITY;
    for (int j = 0; j < n; j++) {
        float v = d[min(i, j) * n + max(i, j)];
        best = j == i ? best : fmin(best, v);
    }
    out[i] = best;
}
""")
d, out = app.empty(4 * 48 * 48), app.empty(4 * 48)
app.run("distances", (48, 48), (8, 8), app.buffer(uniform(96)), d, 48)
app.run("nearest", (48,), (16,), d, out, 48)
app.read(out)
