# One kernel has a race, and another a built-in that differs.
# cause: data-race math-accuracy
# sides: pocl>intel
from host import App, uniform

app = App("""\
kernel void window(global float *signal, float rate)
{
    signal[get_global_id(0)] *= native_sin(rate * get_global_id(0)); // <-
}

kernel void flip(global float *signal)
{
    local float tile[64];
    tile[get_local_id(0)] = signal[get_global_id(0)]; // <-
    mem_fence(CLK_LOCAL_MEM_FENCE);
    signal[get_global_id(0)] = tile[63 - get_local_id(0)]; // <-
}
""")
signal = app.buffer(uniform(1024))
app.run("window", (1024,), (64,), signal, 0.003)
app.run("flip", (1024,), (64,), signal)
app.read(signal)
