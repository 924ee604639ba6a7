"""Counters and fixes for Pulsar's and Kafka's authorization failures, from their logs."""

__version__ = "0.1.0"
