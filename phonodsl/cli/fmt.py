"""`phonodsl fmt`: lay grammars out in one way."""

import os

import click

from phonodsl.cli import options
lazy from phonodsl.datasets.locate import shipped_grammars
lazy from phonodsl.errors import PhonodslError
lazy from phonodsl.files import name_of, read_text, write_file
lazy from phonodsl.language.formatter import format_text
lazy from phonodsl.overwriting import rewriting


@click.command("fmt")
@click.argument(
    "grammars", nargs=-1, required=True, callback=options.wildcards, metavar="GRAMMAR..."
)
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
def command(grammars: tuple[str, ...], check: bool) -> None:
    """Tidy the layout of grammars, in place.

    Tables are aligned and spacing is made regular. Comments and meaning stay as they are.
    With - for GRAMMAR, read standard input and print the result.
    """
    faults = []
    untidy = False
    for name in grammars:
        shipped = None if os.path.lexists(name) else shipped_grammars().get(name)
        try:
            with rewriting(name):
                text = read_text(shipped or name)
            tidy = format_text(text, None if name == "-" else name)
            if check and tidy != text:
                click.echo(f"{name_of(name)} would be reformatted")
                untidy = True
            elif not check and (shipped or name == "-"):
                write_file("-", tidy)
            elif tidy != text:
                write_file(name, tidy)
                click.echo(f"Reformatted {name}", err=True)
        except PhonodslError as error:
            faults.append(str(error))
    if faults:
        raise PhonodslError("\n\n".join(faults))
    if untidy:
        raise click.exceptions.Exit(1)
