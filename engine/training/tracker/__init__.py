"""Train the tracker, the default writer."""
