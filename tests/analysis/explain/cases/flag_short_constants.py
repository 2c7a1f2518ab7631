# One of three added flags rounds the constants of a kernel.
# cause: build-flag
# sides: pocl
# options: --add-flags '-w -cl-single-precision-constant -DNDEBUG'
# flags: -cl-single-precision-constant
# verified: yes
from host import App, uniform

app = App("""\
#define GRAVITY 9.80665

typedef struct {
    float height, speed;
} State;

kernel void fall(global State *states, float dt)
{
    State s = states[get_global_id(0)];
    s.height += s.speed * dt;
    s.speed -= GRAVITY * dt; // <-
    states[get_global_id(0)] = s;
}
""")
states = app.buffer(uniform(512))
for _ in range(5):
    app.run("fall", (256,), (64,), states, 0.01)
app.read(states)
