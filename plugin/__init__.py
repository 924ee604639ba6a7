"""The Python engine: the matcher, its counters, the library and the sidecar."""
