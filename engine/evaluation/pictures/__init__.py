"""Score pictures against real step photos."""
