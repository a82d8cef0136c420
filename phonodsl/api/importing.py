"""Making a grammar of another program's files."""

from phonodsl.datasets.locate import locate
from phonodsl.errors import PhonodslError
from phonodsl.exchange.constraint_tables import read_constraint_table
from phonodsl.exchange.importing import file_beside, imported, undeclared_tiers
from phonodsl.exchange.ucla_key import originally_spelled
from phonodsl.files import Source
from phonodsl.language.editing import from_inventory
from phonodsl.language.portability import check_nothing_is_outside
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.reporter import option


def import_grammar(
    file: Source,
    features: Grammar | Source | None = None,
    projections: Source | None = None,
    *,
    language: str | None = None,
    weight_column: str | None = None,
    sheet: str | None = None,
    allow_outside: bool = False,
) -> Grammar:
    """A grammar from maxent2, the UCLA Phonotactic Learner, or a table of constraints.

    `features` is a feature table, or a grammar whose declarations are used. It and `projections`
    default to `features.txt` and `projections.txt` beside the file. A grammar that reads files
    outside its own folder needs `allow_outside`. See docs/from-ucla.md.

    >>> table = getfixture("tmp_path") / "grammar.txt"
    >>> _ = table.write_text("*[+word_boundary][+nasal,+dorsal]\\t(tier=default)\\t5.64")
    >>> import_grammar(table, "english-onsets").weights
    {'*#[+nasal,+dorsal]': 5.64}
    """
    path = locate(file)
    table = read_constraint_table(path, sheet=sheet, language=language, weight_column=weight_column)
    features = features or file_beside(path, "features.txt")
    if features is None:
        raise PhonodslError(
            f"The constraints in {table.source} need their feature table, and there is no "
            f"features.txt beside it. Give one with {option('features')}."
        )
    declared = load_grammar(features).spec
    if not allow_outside:
        check_nothing_is_outside(declared)
    key = None if isinstance(features, Grammar) else file_beside(features, "key.txt")
    if key and declared.path is None:  # The features came from a table, not a grammar.
        declared = from_inventory(originally_spelled(declared.inventory, key))
    if projections is None and undeclared_tiers(table, declared):
        projections = file_beside(path, "projections.txt")
        if projections is None and not isinstance(features, Grammar):
            projections = file_beside(features, "projections.txt")
    return Grammar(imported(table, declared, projections))
