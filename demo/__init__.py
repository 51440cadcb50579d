"""The Gradio page and the HTTP endpoints. All real work is done by the engine."""
