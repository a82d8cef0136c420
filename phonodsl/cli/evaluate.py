"""`phonodsl evaluate`."""

from typing import Any

import click

from phonodsl.cli.compare import comparison_options, print_comparison


@click.command("evaluate")
@click.argument("model")
@comparison_options
def command(model: str, **arguments: Any) -> None:
    """Test one model on ratings and unseen words.

    MODEL is a grammar or a trained model. The options and columns are those of compare.

    --column and --sheet apply to the ratings or, without any, to the held-out words.
    """
    print_comparison([model], **arguments)
