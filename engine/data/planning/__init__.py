"""The planner's training data: step tables, video features and state sentences."""
