"""`arduboy-sim list`."""

import ast

import click

from arduboy_sim.console.target import CART_OF_SCENE, bundled_carts, bundled_scenes


@click.command()
def list() -> None:
    """List the bundled carts and scenes."""
    for cart in bundled_carts():
        summary = (ast.get_docstring(ast.parse(cart.path.read_bytes())) or "").partition("\n")[0]
        click.echo(f"{cart.name:<12}{summary}")
        if scenes := [scene for scene in bundled_scenes() if CART_OF_SCENE[scene.suffix] == cart.name]:
            names = ", ".join(scene.name for scene in scenes)
            click.echo(f"{'':<12}Scenes: {names}, in {click.format_filename(scenes[0].parent)}")
