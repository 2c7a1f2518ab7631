# Equal maxima are reported by whoever comes last.
# cause: execution-order
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
kernel void best(global const int *score, int top, global int *winner)
{
    if (score[get_global_id(0)] == top)
        atomic_xchg(winner, get_global_id(0)); // <-
}
""")
winner = app.buffer(np.zeros(1, np.int32))
app.run("best", (4096,), (64,), app.buffer(uniform(4096, 0, 100, np.int32)),
        99, winner)
app.read(winner)
