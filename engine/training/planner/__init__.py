"""Train a planner."""
