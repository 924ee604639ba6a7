"""Single commands of Pulsar's binary protocol. Stock clients retry, which blurs a ledger."""

import itertools
import socket
import ssl
import struct
from contextlib import suppress

import yaml
from google.protobuf import descriptor_pb2, message_factory

from tests.lab.jvm import HOST
from tests.lab.maven import FILES

PROTOCOL = yaml.safe_load((FILES / "commands.yaml").read_text())
NUMBERS = {name: fields.pop("number") for name, fields in PROTOCOL["commands"].items()}
NAMES = {number: name for name, number in NUMBERS.items()}
VERSIONS = {"client_version": "denylog-lab", "protocol_version": 19}
CLOSED = "connection closed"
TIMEOUT = 60


def _envelope_class():
    envelope = {"type": [1, "uint64"]} | {name: [n, name] for name, n in NUMBERS.items()}
    messages = PROTOCOL["parts"] | PROTOCOL["commands"] | {"envelope": envelope}
    file = descriptor_pb2.FileDescriptorProto(name="lab.proto", package="lab")
    for name, fields in messages.items():
        message = file.message_type.add(name=name)
        for field, (number, kind) in fields.items():
            typed = (
                {"type_name": f".lab.{kind}"}
                if kind in messages
                else {"type": f"TYPE_{kind.upper()}"}
            )
            message.field.add(name=field, number=number, label="LABEL_OPTIONAL", **typed)
    return message_factory.GetMessages([file])["lab.envelope"]


Envelope = _envelope_class()


def frame(envelope, payload=b""):
    command = envelope.SerializeToString()
    return struct.pack(">II", 4 + len(command) + len(payload), len(command)) + command + payload


def read_frame(stream):
    """An envelope and the payload behind it, or None at the end of the stream."""
    if len(header := stream.read(8)) < 8:
        return None
    total, size = struct.unpack(">II", header)
    body = stream.read(total - 4)
    return Envelope.FromString(body[:size]), body[size:]


def opened(envelope):
    """A command's name and its fields; no fields for one that the lab does not speak."""
    name = NAMES.get(envelope.type)
    return name, getattr(envelope, name) if name else None


def error_in(command):
    if hasattr(command, "error") and command.HasField("error"):
        return f"{PROTOCOL['errors'].get(command.error, command.error)}: {command.message}"
    return None


class Connection:
    """Each method that waits returns what the client saw: None for success, or the error."""

    def __init__(self, port, tls=None):
        self.socket = socket.create_connection((HOST, port), TIMEOUT)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=HOST)
        self.stream = self.socket.makefile("rb")
        self.ids = itertools.count(1)
        self.refusal = None  # why the login failed, if it did
        self.last_name, self.last = None, None  # the command received last

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()
        self.socket.close()

    def send(self, name, /, **fields):
        self.socket.sendall(frame(Envelope(type=NUMBERS[name], **{name: fields})))

    def receive(self):
        while True:
            try:
                received = read_frame(self.stream)
            except ConnectionResetError:
                received = None
            except ssl.SSLError as error:
                return f"TLS: {error.reason}"
            self.last_name, self.last = opened(received[0]) if received else (None, None)
            if not received:
                return CLOSED
            if self.last_name == "ping":
                self.send("pong")
            elif self.last_name in ("close_producer", "close_consumer"):
                return f"command {NUMBERS[self.last_name]}"
            elif self.last_name:
                return error_in(self.last)

    def login(self, **fields):
        # Under TLS 1.3 a certificate is refused after the handshake: the alert is there to read.
        with suppress(ssl.SSLError, ConnectionError):
            self.send("connect", **VERSIONS, **fields)
        self.refusal = self.receive()
        return self

    def ask(self, request, resource=None, subscription="sub"):
        """`resource` is a topic, a namespace, or for end_txn what `transaction` gave."""
        if self.refusal or request == "connect":
            return self.refusal
        number = next(self.ids)
        name, fields = request, {"topic": resource}
        match request:
            case "produce":
                fields |= {"handle": number}
            case "produce_initial_subscription":
                name = "produce"
                fields |= {"handle": number, "initial_subscription": subscription}
            case "subscribe":
                fields |= {"handle": number, "subscription": subscription, "type": 1}  # shared
            case "create_schema":
                fields |= {"schema": {"name": "text", "data": "", "type": 1}}  # string
            case "list_topics":
                fields = {"namespace": resource}
            case "watch_topics":
                pattern = f"persistent://{resource}/.*"
                fields = {"handle": number, "namespace": resource, "pattern": pattern}
            case "connect_coordinator":
                fields = {"coordinator": 0}
            case "new_txn":
                fields = {"coordinator": 0, "ttl": 600_000}
            case "end_txn":
                fields = {"most": resource[0], "least": resource[1], "action": 1}  # abort
        self.send(name, id=number, **fields)
        return self.receive()

    def await_expiry(self, token=None):
        """Waits to be cut off; answers each call for new credentials with `token`, if given."""
        while not (seen := self.receive()):
            if token and self.last_name == "auth_challenge":
                credentials = {"method": "token", "data": token}
                self.send("auth_response", **VERSIONS, credentials=credentials)
        return seen
