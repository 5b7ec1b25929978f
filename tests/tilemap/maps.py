"""Writes small Tiled maps."""

import numpy as np
from PIL import Image

FLIP_X, FLIP_Y, ROTATED = 1 << 31, 1 << 30, 1 << 29
CLASSES = ("solid", "slope_up", "slope_down", "spikes", "platform", "")
SOLID, SLOPE_UP, SLOPE_DOWN, SPIKES, PLATFORM, FLOWER = range(1, 7)
PICTURES = np.random.default_rng(0).random((6, 8, 8)) < 0.5
START = '<object id="1" type="start" x="20" y="52"><point/></object>'
TILES = "".join(f'<tile id="{i}" type="{name}"/>' for i, name in enumerate(CLASSES) if name)
IMAGE = '<image source="tiles.png" width="24" height="16"/>'


def tileset(inside=IMAGE + TILES, attributes='firstgid="1"'):
    return f'<tileset {attributes} name="set" tilewidth="8" tileheight="8">{inside}</tileset>'


def floor(width=16):
    grid = np.zeros((8, width), np.uint32)
    grid[7] = SOLID
    return grid


def layer(grid, attributes="", data=None):
    csv = ",\n".join(",".join(map(str, row)) for row in grid)
    data = data or f'<data encoding="csv">\n{csv}\n</data>'
    return f'<layer name="Ground" width="{grid.shape[1]}" height="{len(grid)}" {attributes}>{data}</layer>'


def write_map(folder, grid=None, objects=START, *, tilesets=None, layers=None, **attributes):
    grid = floor() if grid is None else grid
    Image.fromarray(np.vstack([np.hstack(PICTURES[:3]), np.hstack(PICTURES[3:])])).save(folder / "tiles.png")
    shape = {"width": grid.shape[1], "height": len(grid), "tilewidth": 8, "tileheight": 8}
    attributes = {"version": "1.10", "orientation": "orthogonal", **shape, "infinite": 0, **attributes}
    path = folder / "level.tmx"
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<map '
        + " ".join(f'{key}="{value}"' for key, value in attributes.items())
        + f">\n{tilesets or tileset()}\n{layer(grid) if layers is None else layers}\n"
        + f'<objectgroup name="Things">{objects}</objectgroup>\n</map>\n',
        encoding="utf-8",
    )
    return path
