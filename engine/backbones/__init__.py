"""Frozen hub models behind small protocols."""
