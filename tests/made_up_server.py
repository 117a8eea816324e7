"""A stand-in for Home Assistant's two training endpoints, on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


class Server(HTTPServer):
    """Answers each method with (status, body, headers); a status of None hangs up."""

    def __init__(self, export):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers = {"GET": (200, export, {}), "POST": (200, b'{"message": "In use"}', {})}
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, reply, headers = self.server.answers[self.command]
        if status:
            self.send_response_only(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply)

    do_GET = do_POST = answer  # noqa: N815


@contextmanager
def serving(export):
    with Server(export) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
