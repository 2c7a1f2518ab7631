# A filter's state dies away in silence, and only one side flushes the tail.
# cause: denormals
# sides: pocl>oclgrind
import numpy as np

from host import App, uniform

app = App("""\
typedef struct {
    float pole, state;
} Voice;

kernel void smooth(global Voice *voices, global const short *pcm, int first,
                   int frames, global float *out)
{
    int v = get_global_id(0), n = get_global_size(0);
    Voice voice = voices[v];
    for (int t = first; t < first + frames; t++) {
        float x = pcm[t * n + v] * 0x1p-15f;
        voice.state = fma(voice.pole, voice.state, x); // <-
        out[t * n + v] = voice.state;
    }
    voices[v] = voice;
}
""", "-cl-denorms-are-zero")
pcm = np.zeros((192, 16), np.int16)
pcm[:20] = uniform((20, 16), -9000, 9000, np.int16)
voices = app.buffer(uniform((16, 2), 0.4, 0.5))
samples, out = app.buffer(pcm), app.buffer(np.zeros((192, 16), np.float32))
for first in range(0, 192, 32):
    app.run("smooth", (16,), (8,), voices, samples, first, 32, out)
app.read(out)
