"""`phonodsl workbench`."""

import threading
from pathlib import Path
lazy import webbrowser

import click

lazy from phonodsl.workbench.starting import serve


@click.command("workbench")
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on, or 0 for any. Default: the same one each time for a folder.",
)
def command(folder: Path, no_browser: bool, port: int | None) -> None:
    """Do the whole job in your browser.

    The page works on the files in FOLDER, which is made if need be, and is by default the current
    one. Only this computer can open it, and only with the link that is printed. Ctrl-C stops it.
    """

    def announce(link: str) -> None:
        click.echo(link)
        click.echo(f"Working in {Path.cwd()}. Keep this window open; Ctrl-C stops.", err=True)
        if not no_browser:  # Some browsers don't return until they are closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    serve(folder, port, announce)
