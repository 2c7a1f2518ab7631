# Twenty launches each write one slice of the output, which is then summed.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
kernel void slice(global const float *in, global float *all, int batch)
{
    all[batch * 64 + get_global_id(0)] = batch * in[get_global_id(0)];
}

kernel void sum(global const float *all, global float *out, int batches)
{
    float total = 0;
    for (int b = 0; b < batches; b++)
        total += all[b * 64 + get_global_id(0)];
    out[get_global_id(0)] = total;
}
""")
data, history, out = app.buffer(uniform(64)), app.empty(5120), app.empty(256)
for batch in range(20):
    app.run("slice", (64,), (16,), data, history, batch)
    app.run("sum", (64,), (16,), history, out, batch + 1)
    app.read(out)
app.read(history)
