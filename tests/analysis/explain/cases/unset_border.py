# The first kernel leaves the border out, and the third one sums it.
# cause: uninitialized-memory
# sides: pocl
from host import App, uniform

app = App("""\
kernel void edges(global const float *in, global float *edge, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
    if (x > 0 && y > 0 && x < w - 1 && y < h - 1)
        edge[i] = fabs(in[i + 1] - in[i - 1]) + fabs(in[i + w] - in[i - w]);
}

kernel void darken(global float *in)
{
    in[get_global_id(0)] *= 0.5f;
}

kernel void rows(global const float *edge, global float *sums, int w)
{
    float sum = 0;
    for (int x = 0; x < w; x++)
        sum += edge[get_global_id(0) * w + x]; // <-
    sums[get_global_id(0)] = sum;
}
""")
picture, edge = app.buffer(uniform(64 * 48)), app.empty(4 * 64 * 48)
sums = app.empty(4 * 48)
app.run("edges", (64, 48), (8, 8), picture, edge, 64, 48)
app.run("darken", (64 * 48,), (64,), picture)
app.run("rows", (48,), (16,), edge, sums, 64)
app.read(sums)
