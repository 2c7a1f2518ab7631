# Among exact and fused operations on doubles, one mad is left to the device.
# cause: contraction
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#pragma OPENCL FP_CONTRACT OFF
typedef struct {
    double4 now, before;
} Node;

static double4 pull(global const Node *nodes, int i, int n)
{
    double4 left = nodes[max(i - 1, 0)].now;
    double4 right = nodes[min(i + 1, n - 1)].now;
    return mad(nodes[i].now, (double4)(-2), left + right);
}

kernel void forces(global const Node *nodes, global double4 *force, int n)
{
    int i = get_global_id(0);
    force[i] = fma(pull(nodes, i, n), (double4)(37.3),
                   (double4)(0, -9.81, 0, 0));
}

kernel void verlet(global Node *nodes, global const double4 *force, double dt)
{
    Node node = nodes[get_global_id(0)];
    double4 drift = mad(node.now, (double4)(2), -node.before);
    node.before = node.now;
    node.now = mad(force[get_global_id(0)], (double4)(dt * dt), drift); // <-
    nodes[get_global_id(0)] = node;
}
""")
nodes = app.buffer(uniform((256, 8), dtype=np.float64))
force = app.empty(32 * 256)
for _ in range(5):
    app.run("forces", (256,), (32,), nodes, force, 256)
    app.run("verlet", (256,), (32,), nodes, force, np.float64(0.07))
app.read(nodes)
