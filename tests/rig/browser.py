"""Opens a folder of pages in Chromium, with or without Jenkins' Content-Security-Policy."""

import functools
import http.server
import os
import re
import subprocess
import tempfile
import threading
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from rig import needs

JENKINS_POLICY = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self';"
DESKTOP = (1280, 1600)
PHONE = (390, 2400)
NARROWEST_WINDOW = 500
FRAME_PATH = "/frame-for"
# Runs in the page around the frame, since the framed page may run no script.
MEASURE = """<script>
function measure(frame) {
  const page = frame.contentDocument, style = node => frame.contentWindow.getComputedStyle(node);
  page.querySelectorAll('details').forEach(fold => fold.open = true);
  const boxes = [...page.querySelectorAll('html, .card, .scroll, td')];
  frame.dataset.overflow = Math.max(...boxes.map(box => box.scrollWidth - box.clientWidth));

  // Luminance and contrast are those of WCAG 2.
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(part => part / 255)
    .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = node => !node ? 'rgb(255, 255, 255)'
    : style(node).backgroundColor.startsWith('rgba') ? behind(node.parentElement)
    : style(node).backgroundColor;
  const contrast = node => {
    const ink = style(node)[{text: 'fill', path: 'stroke'}[node.tagName] || 'color'];
    const pair = [luminance(ink), luminance(behind(node))];
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  };
  const inked = [...page.querySelectorAll('body :not(title)')].filter(node =>
    node.matches('.series') || [...node.childNodes].some(child => child.data?.trim()));
  frame.dataset.contrast = Math.min(...inked.map(contrast));
  frame.dataset.brightness = luminance(behind(page.body)).toFixed(3);
}
</script>"""

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--enable-logging=stderr",
]


@dataclass
class Visit:
    dom: str = ""
    served: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    violations: list[str] = field(default_factory=list)
    overflow: int | None = None  # of a framed page: the most pixels that any box sticks out by
    contrast: float | None = None  # likewise: the lowest of any text or line of a chart
    brightness: float | None = None  # likewise: of its background, from 0 to 1


class Document(HTMLParser):
    """A page's text, and its elements as (tag, attributes)."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.text = ""
        self.elements: list[tuple[str, dict]] = []
        self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list) -> None:
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data

    def find(self, tag: str) -> list[dict]:
        return [attributes for name, attributes in self.elements if name == tag]


class Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, *arguments, seen: Visit, jenkins: bool, frame: str, **options) -> None:
        self.seen, self.jenkins, self.frame = seen, jenkins, frame
        super().__init__(*arguments, **options)

    def do_GET(self) -> None:
        if self.path != FRAME_PATH:
            return super().do_GET()
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
        self.wfile.write(self.frame.encode())

    def end_headers(self) -> None:
        if self.jenkins:
            self.send_header("Content-Security-Policy", JENKINS_POLICY)
        super().end_headers()

    def log_request(self, code: int = 0, size: int = 0) -> None:
        if self.path != "/favicon.ico":
            (self.seen.served if code < 400 else self.seen.missing).append(self.path)

    def log_message(self, *_) -> None:
        pass


def visit(
    folder: Path,
    page: str,
    jenkins: bool = True,
    screenshot: Path | None = None,
    size: tuple[int, int] = DESKTOP,
    dark: bool = False,
) -> Visit:
    """A page narrower than Chromium's narrowest window is shown in a frame, and gives no DOM."""
    seen = Visit()
    width, height = size
    frame = (
        f'{MEASURE}<body style="margin:0"><iframe src="/{page}" {width=} {height=} frameborder=0'
    )
    frame += ' onload="measure(this)">'
    handler = functools.partial(Handler, seen=seen, jenkins=jenkins, frame=frame, directory=folder)
    path = FRAME_PATH if width < NARROWEST_WINDOW else f"/{page}"
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        command = [needs.program("chromium"), *FLAGS, f"--user-data-dir={profile}", "--dump-dom"]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        command += [f"--screenshot={screenshot}"] if screenshot else []
        command += ["--force-dark-mode"] if dark else []
        command += [f"--window-size={width},{height}"]
        command += [f"http://127.0.0.1:{server.server_port}{path}"]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            done = subprocess.run(command, capture_output=True, timeout=300, check=True)
        finally:
            server.shutdown()
    seen.dom = done.stdout.decode()
    if overflow := re.search(r'data-overflow="(\d+)"', seen.dom):
        seen.overflow = int(overflow[1])
        seen.contrast = float(re.search(r'data-contrast="(.*?)"', seen.dom)[1])
        seen.brightness = float(re.search(r'data-brightness="(.*?)"', seen.dom)[1])
    log = done.stderr.decode(errors="replace").splitlines()
    seen.violations = [line for line in log if "Content Security Policy" in line]
    return seen
