"""A relay between a stock client and the broker, which notes each refusal that passes."""

import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress

from tests.lab.jvm import HOST
from tests.lab.pulsar.wire import error_in, frame, opened, read_frame

NOTED = {"connect", "lookup", "partition_metadata", "produce", "subscribe", "list_topics"}


class Relay(socketserver.StreamRequestHandler):
    def handle(self):
        self.pending = {}
        with socket.create_connection((HOST, self.server.broker_port)) as broker:
            answers = threading.Thread(target=self.relay_answers, args=[broker])
            answers.start()
            with suppress(ConnectionError):
                self.relay_requests(broker)
            # A request that the client gave up on is still refused and logged.
            while self.pending and answers.is_alive():
                time.sleep(0.05)
            with suppress(OSError):
                broker.shutdown(socket.SHUT_RDWR)
            answers.join()

    def relay_requests(self, broker):
        while received := read_frame(self.rfile):
            name, command = opened(received[0])
            if name in NOTED:
                resource = getattr(command, "topic", None) or getattr(command, "namespace", None)
                sent = {"request": name} | ({"resource": resource} if resource else {})
                self.pending[getattr(command, "id", "login")] = sent
            broker.sendall(frame(*received))

    def relay_answers(self, broker):
        with broker.makefile("rb") as stream, suppress(ConnectionError):
            while received := read_frame(stream):
                name, command = opened(received[0])
                sent = self.pending.pop("login", None) or self.pending.pop(
                    getattr(command, "id", None), None
                )
                if sent and (error := error_in(command)):
                    self.server.refusals.append(sent | {"client_saw": error})
                if name == "lookup_answer" and command.url:
                    command.url = self.server.url
                with suppress(OSError):
                    self.wfile.write(frame(*received))
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def tapped(broker_port):
    """Gives a server with a `url`. Its `refusals` are complete once the block has ended."""
    with socketserver.ThreadingTCPServer((HOST, 0), Relay) as server:
        server.broker_port, server.refusals = broker_port, []
        server.url = f"pulsar://{HOST}:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.shutdown()
