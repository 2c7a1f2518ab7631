# The counter for the survivors is never cleared.
# cause: uninitialized-memory
# sides: pocl
from host import App, uniform

app = App("""\
kernel void survivors(global const float *energy, global uint *count)
{
    if (energy[get_global_id(0)] > 0.25f)
        atomic_inc(count); // <-
}
""")
count = app.empty(4)
app.run("survivors", (4096,), (64,), app.buffer(uniform(4096)), count)
app.read(count)
