"""The experiments that come with phonodsl, one for each paper."""

from pathlib import Path

from phonodsl.errors import PhonodslError
from phonodsl.experiments.design import read_toml
from phonodsl.phonology.table import Table


def papers() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).with_name("papers").glob("*.toml"))}


def paper_file(name: str) -> Path:
    """A shipped experiment.

    >>> paper_file("sarver2020").name
    'sarver2020.toml'
    """
    if name not in papers():
        raise PhonodslError(
            f"There is no replication {name!r}. Choose from {', '.join(papers())}; or, for a file "
            "of your own, use `phonodsl run`."
        )
    return papers()[name]


def catalogue() -> Table:
    return {"paper": list(papers()), "title": [read_toml(f)["title"] for f in papers().values()]}
