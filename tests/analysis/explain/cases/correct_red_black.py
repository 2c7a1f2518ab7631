# A stencil in place, on one colour of a chessboard at a time.
# cause: none
# sides: pocl>oclgrind
import numpy as np

from host import App, uniform

app = App("""\
kernel void relax(global double *u, int n, int colour)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if ((x + y) % 2 == colour)
        u[i] = 0.25 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
}
""")
u = app.buffer(uniform(34 * 34, dtype=np.float64))
for sweep in range(4):
    app.run("relax", (32, 32), (8, 8), u, 34, sweep % 2, global_offset=(1, 1))
app.read(u)
