"""Drives headless Chromium through the DevTools protocol, over two pipes."""

import base64
import contextlib
import fcntl
import itertools
import json
import os
import select
import signal
import subprocess

TIME_LIMIT = 120
FLAGS = ["--headless", "--remote-debugging-pipe", "--no-sandbox",
         "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
         "--disable-background-networking", "--disable-component-update",
         "--host-resolver-rules=MAP * ~NOTFOUND"]
KEY_CODES = {"Tab": 9, "Enter": 13, "PageUp": 33, "PageDown": 34, "End": 35,
             "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}
DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    def __init__(self, commands, answers):
        self.commands, self.answers = commands, answers
        self.unread = b""
        self.ids = itertools.count(1)
        self.session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True,
                                 **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def _receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.answers], [], [], TIME_LIMIT)[0]
            more = os.read(self.answers, 1 << 20)
            assert more, "the browser has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        request = {"id": next(self.ids), "method": method, "params": params,
                   **self.session}
        os.write(self.commands, json.dumps(request).encode() + b"\0")
        while (answer := self._receive()).get("id") != request["id"]:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, method):
        """The events of one kind since the page was opened."""
        return [each["params"] for each in self.events
                if each["method"] == method]

    def open(self, path, scheme="light", width=1200, fragment=""):
        self.call("Emulation.setDeviceMetricsOverride", width=width,
                  height=900, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": scheme}])
        for url in "about:blank", path.as_uri() + fragment:
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.seen("Page.loadEventFired"):
                self._receive()
        self.evaluate(DRAWN)

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression,
                           returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.innerText"):
        """The expression's value for each element `e` that matches."""
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map(e => {expression})")

    def text(self, selector):
        return "\n".join(self.each(selector))

    def unfold(self):
        """Opens all that is folded, and what that in turn holds."""
        while self.each("details:not([open])", "e.open = true"):
            self.evaluate(DRAWN)

    def press(self, key):
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key,
                      windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def click(self, selector, across, down):
        """`across` is a part of the element's width; `down` is in pixels."""
        self.each(selector, "e.scrollIntoView({block: 'center'})")
        box, = self.each(selector, "e.getBoundingClientRect().toJSON()")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left",
                      clickCount=1, x=box["x"] + across * box["width"],
                      y=box["y"] + down)

    def problems(self):
        """Exceptions, refusals by the page's policy, and requests."""
        return (self.seen("Runtime.exceptionThrown")
                + self.seen("Log.entryAdded")
                + self.seen("Network.requestWillBeSent")[1:])

    def screenshot(self):
        """All of the page, as a PNG."""
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        return base64.b64decode(self.call(
            "Page.captureScreenshot", captureBeyondViewport=True,
            clip={**size, "scale": 1})["data"])


@contextlib.contextmanager
def launched(program, folder):
    """A Browser that keeps its files in `folder`."""
    (its_input, commands), (answers, its_output) = os.pipe(), os.pipe()

    def take_pipes():
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10)
                for end in (its_input, its_output)]
        os.dup2(ends[0], 3)
        os.dup2(ends[1], 4)

    with subprocess.Popen([program, *FLAGS, f"--user-data-dir={folder}"],
                          env={"PATH": os.environ["PATH"], "HOME": folder},
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          preexec_fn=take_pipes, close_fds=False,
                          start_new_session=True) as process:
        os.close(its_input)
        os.close(its_output)
        try:
            yield Browser(commands, answers)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            os.close(commands)
            os.close(answers)
