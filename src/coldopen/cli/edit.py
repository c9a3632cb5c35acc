"""The edit command."""

from pathlib import Path
from typing import Annotated

import typer

from coldopen.cli.common import ModelOptions, Output, command
from coldopen.core.errors import InputError

app = typer.Typer()


@command(app)
def edit(
    options: ModelOptions,
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="A folder that holds a plan.json, or a film.", show_default=False
        ),
    ] = None,
    output: Output = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the address in a browser.")] = True,
) -> None:
    """Edit a teaser, its chapters and its thumbnail in a browser. Ctrl-C stops it.

    \b
    coldopen edit film.mp4.coldopen
    coldopen edit                # choose a film, and watch it being analysed
    """
    import sys
    import threading
    import webbrowser
    from contextlib import suppress

    from coldopen.api.project import Project
    from coldopen.web.editor import Editor
    from coldopen.web.picker_routes import Opening, start_opening
    from coldopen.web.server import Server

    editor = Editor(options.models(), output=output)
    if folder and folder.is_file() and folder.suffix != ".json":
        Project(folder, folder=output, models=editor.models)  # refuses a bad film or folder at once
        start_opening(Opening(path=folder), editor)
    elif folder and output:
        raise InputError("A teaser is edited in its own folder; --output is for a film.")
    elif folder:
        editor.open(folder)
    server = Server(editor, port, lambda url: print(f"For another browser: {url}", file=sys.stderr))
    print(server.url, flush=True)
    if browser:  # a browser in the terminal would hold the caller up
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.serve_until_stopped()
