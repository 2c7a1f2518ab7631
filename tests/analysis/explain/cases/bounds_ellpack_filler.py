# Short rows are filled with column -1 and value 0, and are multiplied anyway.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
typedef double real;

kernel void multiply(global const int *columns, global const real *values,
                     int rows, int slots, global const real *x, global real *y)
{
    int row = get_global_id(0);
    real sum = 0;
    for (int at = row; at < rows * slots; at += rows)
        sum = fma(values[at], x[columns[at]], sum); // <-
    y[row] = sum;
}

kernel void axpy(real a, global const real *x, global real *y)
{
    y[get_global_id(0)] = fma(a, x[get_global_id(0)], y[get_global_id(0)]);
}
""")
rows = 8192
columns = uniform((5, rows), 0, rows, np.int32)
values = uniform((5, rows), dtype=np.float64)
for short in 3001, 3002, 5417:
    columns[4, short], values[4, short] = -1, 0
matrix = app.buffer(columns), app.buffer(values), rows, 5
x, y = app.padded(uniform(rows, dtype=np.float64)), app.empty(8 * rows)
for _ in range(3):
    app.run("multiply", (rows,), (128,), *matrix, x, y)
    app.run("axpy", (rows,), (128,), np.float64(-0.1), y, x)
app.read(x)
