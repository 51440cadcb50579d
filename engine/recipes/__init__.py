"""Recipes: parse one, track its entities from step to step, and draw each step."""
