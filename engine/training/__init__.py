"""One training loop, and a file of losses and presets for each model."""
