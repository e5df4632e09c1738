"""A file server on loopback that can stall, hang up and ignore ranges."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FileServer(ThreadingHTTPServer):
    """Answers every path with `content`."""

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.content = content
        self.honours_ranges = True
        self.statuses = []  # for the next requests, in place of the file
        self.bytes_per_answer = None  # it hangs up after so many
        self.may_hang_up = threading.Event()  # while it is clear, the server stalls instead
        self.may_hang_up.set()
        self.paths, self.starts, self.authorizations = [], [], []  # of each request

    def stop(self):
        self.may_hang_up.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-"))
        server.paths.append(self.path)
        server.starts.append(start)
        server.authorizations.append(self.headers.get("Authorization"))
        start *= server.honours_ranges
        if server.statuses or start >= len(server.content):
            self.send_error(server.statuses.pop(0) if server.statuses else 416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(server.content) - start)
        self.end_headers()
        self.wfile.write(server.content[start:][: server.bytes_per_answer])
        server.may_hang_up.wait()

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(content):
    server = FileServer(content)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.stop()
