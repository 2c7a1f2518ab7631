# Adding and subtracting a large number rounds, unless it is optimised away.
# cause: build-flag
# sides: pocl
# options: --drop-flags -cl-unsafe-math-optimizations
# flags: -cl-unsafe-math-optimizations
from host import App, uniform

app = App("""\
static float4 nearest(float4 x)
{
    float4 shifted = x + 12582912.0f; // <-
    return shifted - 12582912.0f; // <-
}

kernel void wrap(global float4 *position)
{
    float4 p = position[get_global_id(0)];
    position[get_global_id(0)] = p - nearest(p);
}
""", "-cl-unsafe-math-optimizations -cl-no-signed-zeros")
position = app.buffer(uniform(1024, -5, 5))
app.run("wrap", (256,), (64,), position)
app.read(position)
