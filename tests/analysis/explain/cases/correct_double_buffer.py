# Two queues share the halves of one buffer, in an order set by events.
# cause: none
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
uploads, pool = app.new_queue(), app.empty(8192)
halves = [pool.get_sub_region(4096 * i, 4096) for i in range(2)]
total, used, sent = app.buffer(np.zeros(1024, np.float32)), [[], []], []
for i, pixels in enumerate(uniform((5, 1024))):
    sent.append(cl.enqueue_copy(uploads, halves[i % 2], pixels,
                                is_blocking=False, wait_for=used[i % 2]))
    uploads.flush()
    used[i % 2] = [app.run("accumulate", (1024,), (64,), halves[i % 2], total,
                           wait_for=sent[-1:])]
    app.queue.flush()
app.read(total)
