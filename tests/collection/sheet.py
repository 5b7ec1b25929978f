"""Draws the contact sheet: each game before and after its play, with its name in red if it failed."""

import math
from pathlib import PurePosixPath

from PIL import Image, ImageDraw

SCREEN_WIDTH, SCREEN_HEIGHT, GAP, CAPTION_HEIGHT = 128, 64, 4, 16
CELL_WIDTH, CELL_HEIGHT = 2 * SCREEN_WIDTH + 3 * GAP, SCREEN_HEIGHT + CAPTION_HEIGHT + GAP
BACKGROUND, PASSED, FAILED = "#30343c", "#d0d4dc", "#ff6050"


def _cell(trial):
    cell = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), BACKGROUND)
    for index, picture in enumerate(trial.pictures):
        cell.paste(Image.fromarray(picture * 255), (GAP + index * (SCREEN_WIDTH + GAP), GAP))
    caption = f"{trial.speed:.0f}x  {PurePosixPath(trial.name).with_suffix('')}"
    ImageDraw.Draw(cell).text((GAP, SCREEN_HEIGHT + GAP + 2), caption, FAILED if trial.problems else PASSED)
    return cell


def contact_sheet(trials):
    columns = math.ceil(math.sqrt(len(trials) * CELL_HEIGHT / CELL_WIDTH))
    size = columns * CELL_WIDTH, math.ceil(len(trials) / columns) * CELL_HEIGHT
    sheet = Image.new("RGB", size, BACKGROUND)
    for index, trial in enumerate(trials):
        row, column = divmod(index, columns)
        sheet.paste(_cell(trial), (column * CELL_WIDTH, row * CELL_HEIGHT))
    return sheet
