"""Draws a step from its tracked state: the ledger becomes a setting, the setting meshes, and the meshes a picture."""
