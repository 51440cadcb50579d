"""Plan and state metrics, on held-out data."""
