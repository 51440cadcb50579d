"""Training data: readers for users' own, and the model-written text that we ship."""

from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
