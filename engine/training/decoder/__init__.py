"""Train the built-in painter's diffusion decoder."""
