"""Training data: step tables, features, sentences and labelled recipes."""
