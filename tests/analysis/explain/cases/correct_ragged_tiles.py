# Tiles hang over the matrices' edges, and the output is read only if beta.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
#define T 8

kernel void gemm(int n, global const float *a, global const float *b,
                 float beta, global float *c)
{
    local float ta[T][T + 1], tb[T][T + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += T) {
        if (row < n && t + x < n)
            ta[y][x] = a[row * n + t + x];
        if (col < n && t + y < n)
            tb[y][x] = b[(t + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < min(T, n - t); k++)
            sum += ta[y][k] * tb[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && col < n)
        c[row * n + col] = beta == 0 ? sum : sum + beta * c[row * n + col];
}
""")
c = app.empty(4 * 21 * 21)
app.run("gemm", (24, 24), (8, 8), 21, app.buffer(uniform(441)),
        app.buffer(uniform(441)), 0.0, c)
app.read(c)
