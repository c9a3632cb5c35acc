"""docs/commands.md is made from the commands' help. Run this file to write it again."""

from pathlib import Path

import typer

from coldopen.cli.app import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
OPENING = """# Commands

The help of every command. `python tests/system/test_reference.py` writes this page.
"""


def helps(command, name="coldopen", parent=None):
    settings = {**command.context_settings, "terminal_width": 100, "max_content_width": 100}
    context = command.context_class(command, parent, name, **settings)
    yield context.command_path, command.get_help(context)
    for child, subcommand in getattr(command, "commands", {}).items():
        yield from helps(subcommand, child, context)


def page():
    pages = helps(typer.main.get_group(app))
    return OPENING + "".join(f"\n## {name}\n\n```text\n{text}\n```\n" for name, text in pages)


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == page(), "run: python tests/system/test_reference.py"


def test_every_top_level_command_shows_an_example():
    for name, text in helps(typer.main.get_group(app)):
        assert name.count(" ") > 1 or f"  {name.removesuffix(' all')} " in text, name


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
