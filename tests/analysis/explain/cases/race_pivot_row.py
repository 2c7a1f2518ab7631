# Every row subtracts the pivot row, which is being scaled at the same time.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void eliminate(global double *a, int n, int k)
{
    int row = get_global_id(0);
    double factor = a[row * n + k] / a[k * n + k]; // <-
    for (int j = k + 1; j < n; j++)
        if (row == k)
            a[k * n + j] /= a[k * n + k]; // <-
        else
            a[row * n + j] -= factor * a[k * n + j]; // <-
}
""")
a = app.buffer(uniform((32, 32), 1, 2, np.float64))
for k in range(3):
    app.run("eliminate", (32,), (8,), a, 32, k)
app.read(a)
