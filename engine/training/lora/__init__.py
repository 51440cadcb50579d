"""Fine-tune a Stable Diffusion painter with a LoRA adapter."""
