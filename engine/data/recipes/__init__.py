"""Training data for illustrating: labelled recipes, step photos and their captions."""
