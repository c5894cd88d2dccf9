"""A server on this machine that answers as a model's endpoint does, from a script."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()


@contextmanager
def scripted(*script):
    """Each step is a reply's text, an HTTP status, raw bytes or SILENCE. Gives the server."""
    steps, ended = iter(script), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            step = next(steps, 400)
            if step is SILENCE:
                ended.wait()
                return
            if isinstance(step, int):
                body = {"error": {"message": f"refused {self.headers['Authorization']}"}}
            elif self.path.endswith("/messages"):
                usage = {"input_tokens": 900, "output_tokens": 100}
                body = {"content": [{"type": "text", "text": step}], "usage": usage}
            else:
                body = {
                    "choices": [{"message": {"content": step}}],
                    "usage": {"total_tokens": 1000},
                }
            self.send_response(step if isinstance(step, int) else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(step if isinstance(step, bytes) else json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            ended.set()
            server.shutdown()


def block(tag, source):
    return f"Here it is.\n```{tag}\n{source}\n```\n"
