# Two domains swap edge rows; one copy does not wait for the row to be made.
# cause: missing-sync
# sides: pocl
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void relax(global const float *u, global float *next, int n)
{
    int x = get_global_id(0), i = get_global_id(1) * n + x;
    int row = i - x, left = row + (x + n - 1) % n, right = row + (x + 1) % n;
    next[i] = 0.25f * (u[left] + u[right] + u[i - n] + u[i + n]);
}
""")
ROW = 4 * 64
north, south = app.queue, app.new_queue()
a, a_next, b, b_next = (app.buffer(uniform((18, 64))) for _ in range(4))
for _ in range(4):
    made = app.run("relax", (64, 16), (16, 4), a, a_next, 64, queue=north,
                   global_offset=(0, 1))
    app.run("relax", (64, 16), (16, 4), b, b_next, 64, queue=south,
            global_offset=(0, 1))
    north.flush()
    cl.enqueue_copy(south, b_next, a_next, byte_count=ROW,
                    src_offset=16 * ROW, dst_offset=0, wait_for=[made])
    cl.enqueue_copy(north, a_next, b_next, byte_count=ROW,
                    src_offset=ROW, dst_offset=17 * ROW)
    south.finish()
    north.finish()
    a, a_next, b, b_next = a_next, a, b_next, b
app.read(a)
app.read(b)
