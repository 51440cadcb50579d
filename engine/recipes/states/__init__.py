"""What is where, and in what form, after each step of a recipe."""
