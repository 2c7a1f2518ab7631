# Zero times what was never written is not zero if that is a NaN.
# cause: uninitialized-memory
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void gemm(int n, double alpha, global const double *a,
                 global const double *b, double beta, global double *c)
{
    int i = get_global_id(1), j = get_global_id(0);
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
    c[i * n + j] = alpha * sum + beta * c[i * n + j]; // <-
}
""")
a, b = (app.buffer(uniform(1024, dtype=np.float64)) for _ in range(2))
c = app.empty(8 * 1024)
app.run("gemm", (32, 32), (8, 8), 32, np.float64(1), a, b, np.float64(0), c)
app.read(c)
