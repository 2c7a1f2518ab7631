# One rounding changes how many steps a point needs to escape.
# cause: contraction
# sides: pocl>intel
# verified: yes
from host import App

app = App("""\
kernel void mandelbrot(global ushort *steps, float left, float top, float d)
{
    int px = get_global_id(0), py = get_global_id(1), n = 0;
    float cx = fma(px, d, left), cy = fma(py, d, top), x = 0, y = 0;
    while (n < 500 && fma(x, x, y * y) < 4) {
        float next = mad(x, x, mad(-y, y, cx)); // <-
        y = mad(2 * x, y, cy); // <-
        x = next;
        n++;
    }
    steps[py * 64 + px] = n;
}
""")
steps = app.empty(2 * 64 * 64)
app.run("mandelbrot", (64, 64), (8, 8), steps, -0.76, 0.09, 0.0005)
app.read(steps)
