"""`phonodsl data`: list and get the known data sets, and make one corpus from another."""

import click

from phonodsl.cli import options
from phonodsl.errors import PhonodslError
lazy from phonodsl.analysis import extraction
lazy from phonodsl.analysis.extraction import TIERS
lazy from phonodsl.cli.output import print_table
lazy from phonodsl.datasets.locate import locate_dataset
lazy from phonodsl.datasets.registry import PUBLISHED, SHIPPED
lazy from phonodsl.files import read_bytes, write_file
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.phonology.inventory import SegmentSet
lazy from phonodsl.phonology.specification import Specification
lazy from phonodsl.phonology.table import Table
lazy from phonodsl.tables.corpora import read_corpus


@click.group("data")
def command() -> None:
    """List and get data sets; extract parts of words."""


@command.command("list")
@options.table_format
def list_(table_format: str | None) -> None:
    """List the data sets that can be given by name.

    Those that are not shipped are downloaded on first use.
    """
    datasets = [*SHIPPED.values(), *PUBLISHED.values()]
    names = [*SHIPPED, *PUBLISHED]
    print_table(
        {
            "name": names,
            "kind": [kind for kind, *_ in datasets],
            "shipped": [name in SHIPPED for name in names],
            "description": [description for _, description, *_ in datasets],
        },
        table_format,
    )


@command.command("get")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="Copy the data set here; - prints it.")
def get(names: tuple[str, ...], output: str | None) -> None:
    """Download data sets, and print where each is and whom to cite."""
    if output and len(names) > 1:
        raise click.UsageError("--output takes one data set at a time.")
    for name in names:
        path = locate_dataset(name, cite=False)
        click.echo(
            f"{name}: please cite {(SHIPPED.get(name) or PUBLISHED[name]).citation}", err=True
        )
        if output:
            write_file(output, read_bytes(path))
        else:
            click.echo(path)


@command.command("extract")
@click.argument("corpus")
@click.option(
    "--part",
    type=click.Choice(["onset", "rime", "coda"]),
    help="Keep each word's first onset, last rime or last coda.",
)
@click.option(
    "--all-syllables",
    is_flag=True,
    help="Take the part from every syllable or, with no --part, count whole syllables.",
)
@click.option("--tier", help="Keep only vowels, consonants, or a tier that --features declares.")
@click.option("--strip-stress", is_flag=True, help="Take off stress digits (AH0) and marks (ˈ ˌ).")
@click.option(
    "--min-count",
    type=click.FloatRange(min=0),
    default=0,
    metavar="N",
    help="Leave out forms whose total count is below N.",
)
@click.option("--ignore-counts", is_flag=True, help="Count each word once, whatever its count.")
@click.option(
    "--features",
    metavar="GRAMMAR",
    help="A grammar or feature table that gives the segments and says which are syllabic.",
)
@options.word_file
@options.unknown
@options.table_output
def extract(
    corpus: str,
    part: str | None,
    all_syllables: bool,
    tier: str | None,
    strip_stress: bool,
    min_count: float,
    ignore_counts: bool,
    features: str | None,
    column: str | None,
    sheet: str | None,
    unknown: str,
    output: str | None,
    table_format: str | None,
) -> None:
    """Count the onsets, rimes, codas, tier or whole words of CORPUS.

    The result is a corpus: each distinct form with its total count, commonest first.
    """
    if part and tier:
        raise click.UsageError("Give --part or --tier, not both.")
    declared = _declarations(features) if features else None
    result = extraction.extract(
        read_corpus(corpus, column=column, sheet=sheet),
        _tier(tier, declared) if tier else part,
        inventory=declared.inventory if declared else None,
        all_syllables=all_syllables,
        strip_stress=strip_stress,
        min_count=min_count,
        ignore_counts=ignore_counts,
        unknown=unknown,
    )
    whole = not (result.counts % 1).any() and result.counts.max() < 2**63
    table: Table = {"form": result.forms, "count": result.counts.astype(int if whole else float)}
    print_table(table, table_format, output)


def _declarations(features: str) -> Specification:
    return load_grammar(features).spec


def _tier(name: str, declared: Specification | None) -> str | SegmentSet:
    tiers = {tier.name: tier.members for tier in declared.tiers} if declared else {}
    if declared and any(tier.roles and tier.name == name for tier in declared.tiers):
        raise PhonodslError(
            f"The tier '{name}' goes by roles in the syllable. For those, use --all-syllables."
        )
    if name not in tiers and name not in TIERS:
        raise PhonodslError(
            f"There is no tier '{name}'. Choose {', '.join(dict.fromkeys([*tiers, *TIERS]))}, "
            "or give a grammar that declares it with --features."
        )
    return tiers.get(name, name)
