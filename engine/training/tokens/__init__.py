"""Train the recipe paper's image-token model."""
