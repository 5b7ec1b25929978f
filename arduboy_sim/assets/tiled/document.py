"""Opens a .tmx file with pytmx, after putting it in the part of the format that pytmx reads correctly.

Tiled saves much that pytmx fails on or misreads: templates, hidden or shifted groups, properties of custom
classes, `class` for `type`, and tiles' collision shapes, which it takes for the map's own objects.
"""

import os
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...errors import ArduboyWarning, InputError
from ..tilemaps import MOST_TILES_ACROSS, ROWS, TILE_SIZE
from .words import word

MOST_FILE_BYTES = 4 * 2**20
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OSError, EOFError, OverflowError, zlib.error)


@dataclass
class Document:
    """`map` is pytmx's, with only the visible layers, no groups, and tilesets whose paths are whole."""

    path: Path
    files: list[Path]
    map: Any = None


def open_map(path: Path, files: list[Path]) -> Document:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pytmx imports pygame, which would greet
    import pytmx

    class MapWithoutImages(pytmx.TiledMap):  # type: ignore[misc]
        def reload_images(self) -> None:
            pass

    document = Document(path, files)
    root = _parse(path, "map")
    try:
        _check_shape(root)
        tilesets = [_tileset(document, node) for node in root.findall("tileset")]
        layers = list(_visible_layers(document, root, 0, 0))
        for layer in layers:
            for node in layer.findall("object[@template]"):
                _apply_template(document, node, tilesets)
        root[:] = [*root.findall("properties"), *tilesets, *layers]
        _simplify(root)
        document.map = MapWithoutImages(allow_duplicate_names=True, invert_y=False)
        document.map.parse_xml(root)
    except _DAMAGE as error:
        raise InputError(f"the map is damaged ({error}); open it in Tiled and save it again") from None
    return document


def _parse(path: Path, tag: str) -> Element:
    """Errors in a tileset or a template name that file. The map's name is put before them all later."""
    what = "this file" if tag == "map" else f"its {tag} {path}"
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise InputError(f"{what} is larger than the limit of {MOST_FILE_BYTES // 2**20} MB")
        root = ElementTree.fromstring(path.read_bytes().lstrip())
    except OSError as error:
        raise InputError(f"{what} cannot be read: {error.strerror}. Put it there, or mend the path") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{what} is not XML ({error}); save it from Tiled in the XML format") from None
    if root.tag != tag:
        raise InputError(f"{what} holds a <{root.tag}>, not a Tiled {tag}")
    return root


def _check_shape(root: Element) -> None:
    settings = "In Map > Map Properties,"
    if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
        raise InputError(f"the map is {orientation}. {settings} set Orientation to Orthogonal")
    if root.get("infinite", "0") != "0":
        raise InputError(f"the map is infinite. {settings} untick Infinite")
    width, height, tile_width, tile_height = (
        int(root.attrib[key]) for key in ("width", "height", "tilewidth", "tileheight")
    )
    if (tile_width, tile_height) != (TILE_SIZE, TILE_SIZE):
        raise InputError(
            f"the map's tile size is {tile_width}x{tile_height} pixels. "
            f"{settings} set Tile Width and Tile Height to {TILE_SIZE}"
        )
    if height != ROWS:
        raise InputError(
            f"the map's height is {height} tiles, and a level is as high as the screen. "
            f"In Map > Resize Map, set the height to {ROWS}"
        )
    if not 1 <= width <= MOST_TILES_ACROSS:
        raise InputError(
            f"the map's width is {width:,} tiles. In Map > Resize Map, set it to at most "
            f"{MOST_TILES_ACROSS} ({MOST_TILES_ACROSS * TILE_SIZE:,} pixels)"
        )


def _beside(document: Document, file: Path, source: str) -> Path:
    path = Path(os.path.normpath(file.parent / source))
    if path not in document.files:
        document.files.append(path)
    return path


def _tileset(document: Document, node: Element) -> Element:
    file = document.path
    if source := node.attrib.pop("source", None):
        file = _beside(document, file, source)
        first = node.attrib["firstgid"]
        node = _parse(file, "tileset")
        node.attrib |= {"firstgid": first, "file": str(file)}
    for tile in node.findall("tile"):
        tile[:] = [*tile.findall("properties"), *tile.findall("image")]
    node[:] = [*node.findall("image"), *node.findall("tile")]
    for image in node.iter("image"):
        if "source" not in image.attrib:
            raise InputError(
                f"the picture of tileset {node.get('name')!r} is embedded; keep it in a PNG file"
            )
        image.attrib = {"width": "0", "height": "0", **image.attrib}
        image.set("source", str(_beside(document, file, image.attrib["source"])))
    return node


def _visible_layers(document: Document, group: Element, x: float, y: float) -> Iterator[Element]:
    """Bottom layer first. Offsets move into the objects."""
    for node in group:
        if node.tag not in ("group", "layer", "objectgroup", "imagelayer"):
            continue
        place = f"layer {node.get('name', '')!r}"
        right, down = x + float(node.attrib.pop("offsetx", 0)), y + float(node.attrib.pop("offsety", 0))
        if node.get("visible") == "0" or node.tag == "imagelayer":
            why = "an image layer" if node.tag == "imagelayer" else "hidden"
            warnings.warn(
                f"{document.path}: {place} is {why}, so it is left out", ArduboyWarning, stacklevel=1
            )
        elif node.tag == "group":
            yield from _visible_layers(document, node, right, down)
        elif node.tag == "layer":
            if right or down:
                raise InputError(f"{place} is shifted by ({right:g}, {down:g}); set its Offset to 0")
            _check_encoding(node, place)
            yield node
        else:
            for each in node.findall("object"):
                each.set("x", str(float(each.get("x", 0)) + right))
                each.set("y", str(float(each.get("y", 0)) + down))
            yield node


def _check_encoding(layer: Element, place: str) -> None:
    for data in layer.findall("data"):
        if data.get("encoding") is None or data.get("compression") == "zstd":
            raise InputError(
                f"{place} is saved as {'Zstandard' if data.get('encoding') else 'XML elements'}. "
                "In Map > Map Properties, set Tile Layer Format to CSV"
            )


def _apply_template(document: Document, node: Element, tilesets: list[Element]) -> None:
    file = _beside(document, document.path, node.attrib.pop("template"))
    template = _parse(file, "template")
    for model in template.findall("object"):
        for own in template.findall("tileset") if "gid" not in node.attrib else []:
            wanted = str(_beside(document, file, own.attrib["source"]))
            first = next((each.attrib["firstgid"] for each in tilesets if each.get("file") == wanted), None)
            if first is None:
                raise InputError(f"its template {file} uses {wanted}; add it with Map > Add External Tileset")
            model.set("gid", str(int(model.attrib["gid"]) - int(own.attrib["firstgid"]) + int(first)))
        node.attrib = model.attrib | node.attrib
        node[:0] = list(model)  # the object's own properties come later, and win


def _simplify(root: Element) -> None:
    for node in root.iter():
        if "class" in node.attrib:  # as Tiled 1.9 alone wrote it
            node.set("type", node.attrib.pop("class"))
        if node.tag == "object" and node.find("text") is not None:
            node.set("is_text", "yes")
        elif node.tag == "properties":
            node[:] = [each for each in node if each.get("type") != "class"]
        elif node.tag == "property":  # as text, and under a name that none of pytmx's own can have
            node.attrib.pop("type", None)
            node.set("name", f"_{word(node.get('name'))}")
