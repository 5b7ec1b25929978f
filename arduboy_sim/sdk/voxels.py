"""Block worlds: noise, a window of blocks around the player, and two views of it. See docs/voxel.md."""

from typing import Final

from arduboy_sim.assets.sprites import Sprite
from arduboy_sim.kernels import voxel as _voxel
from arduboy_sim.kernels.voxel import VoxelCamera as Camera
from arduboy_sim.kernels.voxel import VoxelWindow as Window

from . import runtime

__all__ = ["Camera", "Window"]

REACH: Final = _voxel.VOXEL_REACH
SPAN: Final = _voxel.VOXEL_SPAN
LEVELS: Final = _voxel.VOXEL_LEVELS
SEA_LEVEL: Final = _voxel.VOXEL_SEA_LEVEL
LOWEST_GROUND: Final = _voxel.VOXEL_LOWEST_GROUND
HIGHEST_GROUND: Final = _voxel.VOXEL_HIGHEST_GROUND

scatter: Final = _voxel.voxel_hash
noise: Final = _voxel.voxel_noise
clear: Final = _voxel.voxel_clear
scroll: Final = _voxel.voxel_scroll
lift: Final = _voxel.voxel_lift
is_stale: Final = _voxel.voxel_is_stale
next_stale: Final = _voxel.voxel_next_stale
store: Final = _voxel.voxel_store
block: Final = _voxel.voxel_block


def draw_slice(window: Window, camera: Camera, tiles: Sprite, along_z: bool) -> None:
    _voxel.draw_voxel_slice(runtime.framebuffer, window, camera, tiles, along_z)


def draw_view(window: Window, camera: Camera, patterns: Sprite) -> None:
    _voxel.draw_voxel_view(runtime.framebuffer, window, camera, patterns)
