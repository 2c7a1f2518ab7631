# Column numbers count from 1; the stray read is in the middle of the launch.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void spmv(global const int *start, global const int *column,
                 global const double *value, global const double *x,
                 global double *y)
{
    int row = get_global_id(0);
    double sum = 0;
    for (int j = start[row]; j < start[row + 1]; j++)
        sum += value[j] * x[column[j]]; // <-
    y[row] = sum;
}
""")
ROWS = 32768
column = uniform(4 * ROWS, 1, ROWS, np.int32)
column[[50001, 90002]] = ROWS
y = app.empty(8 * ROWS)
app.run("spmv", (ROWS,), (128,),
        app.buffer(4 * np.arange(ROWS + 1, dtype=np.int32)),
        app.buffer(column), app.buffer(uniform(4 * ROWS, dtype=np.float64)),
        app.padded(uniform(ROWS, dtype=np.float64)), y)
app.read(y)
