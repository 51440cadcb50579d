"""Pictures as tokens in a language model's own sequence: the recipe paper's method."""
