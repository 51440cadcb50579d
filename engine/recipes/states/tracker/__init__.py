"""The default writer: it follows a recipe one action at a time, by pointing at foods and places."""

KIND = "tracker"
"""What its checkpoints are called."""
