"""A web server on loopback that stands in for a publisher of data."""

import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Publisher(ThreadingHTTPServer):
    """Serves `files` by path. The next `break_off` answers stop half-way."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Download)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.break_off = {}, [], 0
        self.sends_etag, self.not_modified = True, 0


class Download(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[self.path]
        version = f'"{zlib.crc32(body)}"'
        if self.server.sends_etag and self.headers["If-None-Match"] == version:
            self.server.not_modified += 1
            self.send_response(304)
            self.end_headers()
            return
        self.send_response(200)
        if self.server.sends_etag:
            self.send_header("ETag", version)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.server.break_off -= 1
        self.wfile.write(body[: len(body) // 2] if self.server.break_off >= 0 else body)

    def log_message(self, *_):
        pass
