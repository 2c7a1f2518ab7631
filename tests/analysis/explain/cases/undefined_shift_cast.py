# Negative floats are cast to unsigned, which has no defined result.
# cause: undefined-operation
# sides: pocl>oclgrind
from host import App, uniform

app = App("""\
kernel void cells(global const float2 *at, global uint *cell)
{
    uint2 c = convert_uint2(at[get_global_id(0)] * 1e10f); // <-
    cell[get_global_id(0)] = c.x * 73856093 ^ c.y * 19349663;
}
""")
cell = app.empty(4 * 256)
app.run("cells", (256,), (64,), app.buffer(uniform(512, -1, 1)), cell)
app.read(cell)
