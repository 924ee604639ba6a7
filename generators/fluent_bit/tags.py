"""The tags of our own records. All start alike, so that one pattern leaves them out."""

LINES = "denylog.lines"
"""What a whole config tails."""
COUNTS = "denylog.counts"
EVENTS = "denylog.events"
METRICS = "denylog.metrics"
FORWARD = "denylog.forward"
NOT_OURS = r"^(?!denylog\.)"
