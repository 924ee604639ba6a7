"""Which pods are brokers, and which cluster each is in, for every agent alike."""

from dataclasses import dataclass

CLUSTER_LABEL, NAMESPACE_LABEL, POD_FIELD = "cluster", "k8s_namespace", "pod"
"""The first two go on events and counters, the third on events alone."""


@dataclass(frozen=True)
class PodKind:
    name: str
    labels: tuple[tuple[str, tuple[str, ...]], ...]
    """A pod needs each of these labels, with a value that fits one of its globs."""
    cluster: str
    """The pod label that names its cluster."""


POD_KINDS = (
    # The chart's `app` label is its name, which users may override.
    PodKind(
        "Apache Pulsar chart",
        (("component", ("broker", "proxy", "standalone")), ("app", ("?*",)), ("cluster", ("?*",))),
        cluster="cluster",
    ),
    # Brokers and controllers alike, with node pools or without.
    PodKind(
        "Strimzi",
        (("strimzi.io/kind", ("Kafka",)), ("strimzi.io/name", ("*-kafka",))),
        cluster="strimzi.io/cluster",
    ),
)
