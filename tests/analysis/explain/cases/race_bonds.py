# Bonds that share an atom are far apart in the list.
# cause: data-race
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
typedef struct {
    int a, b;
    float stiffness;
} Bond;

kernel void bonds(global const Bond *list, global const float4 *position,
                  global float4 *force)
{
    Bond bond = list[get_global_id(0)];
    float4 pull = bond.stiffness * (position[bond.b] - position[bond.a]);
    force[bond.a] += pull; // <-
    force[bond.b] -= pull; // <-
}
""")
BONDS = 16384
bonds = np.zeros(BONDS, "i4,i4,f4")
bonds["f0"], bonds["f2"] = 2 * np.arange(BONDS), 3
bonds["f1"] = bonds["f0"] + 1
bonds["f1"][5000:5010] = bonds["f0"][11000:11010]
force = app.buffer(np.zeros((2 * BONDS, 4), np.float32))
app.run("bonds", (BONDS,), (64,), app.buffer(bonds),
        app.buffer(uniform((2 * BONDS, 4))), force)
app.read(force)
