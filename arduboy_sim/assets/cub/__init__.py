"""Scenes of the cub3D project: from a `.cub` file and its textures to the raycaster's tables."""
