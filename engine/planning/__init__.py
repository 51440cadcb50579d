"""Procedure planning: from a start and a goal observation to the steps between them."""
