"""Calls with librdkafka, which retries where the Java client gives up."""

import logging
import time

from confluent_kafka import Consumer, Producer

from tests.lab.kafka.settings import PASSWORD

RETRY_SECONDS = 5
SILENT = logging.Logger("librdkafka", logging.CRITICAL + 1)


def _config(cluster, principal, password, errors):
    return {
        "bootstrap.servers": cluster.bootstrap,
        "security.protocol": "SASL_PLAINTEXT",
        "sasl.mechanism": "PLAIN",
        "sasl.username": principal.removeprefix("User:"),
        "sasl.password": password,
        "error_cb": errors.append,
        "logger": SILENT,
    }


def _first(errors):
    return next((f"{error.name()}: {error.str()}" for error in errors if error), None)


def produce(cluster, principal, topic):
    errors = []
    producer = Producer(_config(cluster, principal, PASSWORD, errors))
    producer.produce(topic, b"value", on_delivery=lambda error, _: errors.append(error))
    return "timed out" if producer.flush(60) else _first(errors)


def consume(cluster, principal, topic, group, password=PASSWORD):
    """Polls until a record comes, or until errors have come for a few seconds."""
    errors = []
    start = {"group.id": group, "auto.offset.reset": "earliest", "enable.auto.commit": False}
    consumer = Consumer(_config(cluster, principal, password, errors) | start)
    consumer.subscribe([topic or "any"])
    began = time.monotonic()
    try:
        while time.monotonic() - began < (RETRY_SECONDS if errors else 60):
            if (message := consumer.poll(0.1)) is not None:
                if not message.error():
                    return None
                errors.append(message.error())
        return _first(errors) or "timed out"
    finally:
        consumer.close()
