"""One training loop, and a folder for each model with its options, loss and model card."""
