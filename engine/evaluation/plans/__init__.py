"""Score plans against the true steps."""
