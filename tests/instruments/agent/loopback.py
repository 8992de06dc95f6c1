"""A small server that speaks the bench protocol, for the agent's tests."""

import json
import socket
import ssl
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from time import monotonic, sleep


def until(condition):
    """The condition's first true value. The limit is only there so that a failure ends."""
    limit = monotonic() + 60
    while not (value := condition()):
        assert monotonic() < limit, "it never happened"
        sleep(0.005)
    return value


class Server(ThreadingHTTPServer):
    def __init__(self, pem=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pem = pem
        self.url = f"{'https' if pem else 'http'}://127.0.0.1:{self.server_port}"
        self.polls, self.outcomes, self.uploads, self.attempts = [], {}, [], []
        self.arming, self.commands = None, []
        self.poll_status, self.upload_statuses = 200, []
        self.down, self.connections = False, 0
        self.answer_uploads = Event()
        self.answer_uploads.set()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.answer_uploads.set()
        self.shutdown()
        self.server_close()

    def finish_request(self, request, address):
        with suppress(OSError):
            try:
                if self.pem:
                    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                    context.load_cert_chain(self.pem)
                    with context.wrap_socket(request, server_side=True) as secured:
                        super().finish_request(secured, address)
                elif self.down:
                    request.shutdown(socket.SHUT_RDWR)
                else:
                    super().finish_request(request, address)
            finally:
                self.connections += 1

    def command(self, number, action="capture", seconds=60, **specimen):
        self.commands.append({"id": number, "action": action, "seconds": seconds, "specimen": specimen})

    def arm(self, number, **specimen):
        self.arming = {"id": number, "specimen": specimen}
        self.next_polls(3)

    def next_polls(self, count=2):
        seen = len(self.polls)
        until(lambda: len(self.polls) >= seen + count)
        return self.polls[-1]

    def reported(self, condition):
        return until(lambda: next(filter(condition, self.polls), None))

    def upload(self, index):
        until(lambda: len(self.uploads) > index)
        return self.uploads[index]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.body()) | {"token": self.token()}
        if self.path != "/api/v1/bench/poll/":
            server.outcomes[int(self.path.removeprefix("/api/v1/bench/commands/").removesuffix("/"))] = body
            return self.answer(200, {})
        server.polls.append(body)
        if server.poll_status != 200:
            return self.answer(server.poll_status, {"detail": "Turned away."})
        command = server.commands.pop(0) if body["idle"] and server.commands else None
        return self.answer(
            200, {"instrument": "A", "arming": server.arming, "command": command, "wait": 0.02}
        )

    def do_PUT(self):
        server, content, label = self.server, self.body(), json.loads(self.headers["Tenter-Capture"])
        key = self.path.removeprefix("/api/v1/bench/captures/").removesuffix("/")
        server.attempts.append(key)
        server.answer_uploads.wait()
        status = server.upload_statuses.pop(0) if server.upload_statuses else 201
        if label["sha256"] != sha256(content).hexdigest():
            status = 422
        if status == 201:
            server.uploads.append(label | {"key": key, "content": content, "token": self.token()})
        self.answer(status, {"detail": "Not a file that Tenter reads."})

    def token(self):
        return self.headers["Authorization"].removeprefix("Bearer ")

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def answer(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *words):
        pass
