"""Train a language model as a writer."""
