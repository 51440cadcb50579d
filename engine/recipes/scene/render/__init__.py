"""A small software renderer for triangle meshes. It knows nothing of food. Lengths are centimetres, and z is up."""
