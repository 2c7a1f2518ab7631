# The next frame's upload does not wait for the kernel that reads this one.
# cause: missing-sync
# sides: pocl
import numpy as np
import pyopencl as cl

from host import App, uniform

app = App("""\
kernel void accumulate(global const float *frame, global float *sum)
{
    sum[get_global_id(0)] += frame[get_global_id(0)];
}
""")
uploads = app.new_queue()
frame, total = app.empty(4096), app.buffer(np.zeros(1024, np.float32))
for pixels in uniform((3, 1024)):
    sent = cl.enqueue_copy(uploads, frame, pixels, is_blocking=False)
    uploads.flush()
    app.run("accumulate", (1024,), (64,), frame, total, wait_for=[sent])
    app.queue.flush()
app.read(total)
