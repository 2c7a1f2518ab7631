# One host prints the step into a define with too few digits.
# cause: host-choice
# against: exact
# sides: oclgrind
# verified: yes
import sys

from host import App, uniform

step = ("%.9f" if "exact" in sys.argv else "%.2f") % (1 / 300)
app = App("""\
kernel void advance(global float *place, global const float *speed)
{
    int i = get_global_id(0);
    place[i] += STEP * speed[i]; // <-
}
""", f"-DSTEP={step}f")
place = app.buffer(uniform(256))
app.run("advance", (256,), None, place, app.buffer(uniform(256, 0, 50)))
app.read(place)
