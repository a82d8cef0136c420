"""`phonodsl check`."""

import click

from phonodsl.cli import options
from phonodsl.errors import LimitError, PhonodslError
lazy from phonodsl.files import name_of
lazy from phonodsl.language.diagnostics import MAX_ERRORS, GrammarError, render
lazy from phonodsl.models.loading import load_grammar


@click.command("check")
@click.argument(
    "grammars", metavar="GRAMMAR...", nargs=-1, required=True, callback=options.wildcards
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(grammars: tuple[str, ...], strict: bool) -> None:
    """Find faults in grammars, and run their examples.

    The examples are the accept, reject and prefer lines. The exit status is 1 if any grammar has
    an error or a failed example.
    """
    failing = {"error", "warning"} if strict else {"error"}
    found = [_check(source) for source in grammars]
    if any(failing.intersection(severities) for severities in found):
        raise click.exceptions.Exit(1)


def _check(source: str) -> list[str]:
    """Report on one grammar. Returns the severity of each thing found."""
    try:
        grammar = load_grammar(source)
    except PhonodslError as error:
        located = error.diagnostics if isinstance(error, GrammarError) else ()
        click.echo(str(error) if located else f"error: {error}", err=True)
        count = _counted(len(located) or 1, "error")
        if len(located) >= MAX_ERRORS or isinstance(error, LimitError):  # Reading stopped early.
            count = f"at least {count}"
        click.echo(f"{name_of(source)}: failed, {count}")
        return ["error"]
    diagnostics = grammar.check()
    for diagnostic in diagnostics:
        if diagnostic not in grammar.spec.warnings:  # Loading has shown those.
            click.echo(render(diagnostic), err=True)
    severities = [diagnostic.severity for diagnostic in diagnostics]
    examples = grammar.spec.examples
    unmet = {each.span for each in diagnostics if each.severity != "warning"}
    passed = sum(example.span not in unmet for example in examples)
    facts = [
        "failed" if "error" in severities else "ok",
        _counted(len(grammar.inventory.everything), "segment"),
        _counted(len(grammar.constraints), "constraint"),
        *([f"{passed} of {_counted(len(examples), 'example')} passed"] if examples else []),
        *(_counted(severities.count(each), each) for each in sorted(set(severities))),
    ]
    click.echo(f"{name_of(source)}: {', '.join(facts)}")
    return [*severities]


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' if number != 1 else ''}"
