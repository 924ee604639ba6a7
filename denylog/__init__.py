"""denylog."""
