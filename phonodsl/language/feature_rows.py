"""The features that a grammar names, and the rows that its tables and the chart give."""

from collections.abc import Iterable

from phonodsl.language import chart
from phonodsl.language.diagnostics import fault, near_miss, past_limit
from phonodsl.language.feature_tables import inline_rows, table_file
from phonodsl.language.features import feature_key
from phonodsl.language.spelling import quote
from phonodsl.language.syntax import Node

MAX_FEATURES = 200


class FeatureRows:
    """`names` has each feature's first spelling under its key, and `rows` each segment's values.

    `row_places` says where a table gave a segment's row, and `feature_places` where a feature was
    first named.
    """

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.rows: dict[str, dict[str, str]] = {}
        self.row_places: dict[str, Node] = {}
        self.feature_places: dict[str, Node] = {}
        self.uses_chart = False
        self._secondary: dict[str, str] = {}

    def read_table(self, table: Node) -> None:
        rows = inline_rows(table)
        names = [self._feature_name(name.value, name) for name in table.children[0].children]
        for symbol, values in rows:
            self._add_row(symbol.value, zip(names, values, strict=True), symbol)

    def read_table_file(self, line: Node) -> None:
        name = line.children[0]
        table = table_file(name)
        names = [self._feature_name(feature, name) for feature in table.features]
        for segment, values in zip(table.segments, table.values, strict=True):
            self._add_row(segment, zip(names, values, strict=True), name)

    def read_chart(self, line: Node) -> None:
        name = line.children[0]
        if name.text != "hayes2009":
            hint = near_miss(name.text, ["hayes2009"]) or f"a file needs quotes: {quote(name.text)}"
            raise fault(name, f"there is no chart `{name.text}`", hint)
        self.uses_chart = True
        for feature in chart.FEATURES:
            self._feature_name(feature, name)

    def name_secondary_features(self, line: Node, symbols: Iterable[Node]) -> None:
        """Features such as `palatalised`, if the chart has to tell any of `symbols` by them."""
        for feature in chart.secondary_features((s.value, s.source.version) for s in symbols):
            if feature not in self.names:  # The grammar's own feature of that name comes first.
                self._secondary[self._feature_name(feature, line.children[0])] = "-"

    def name_feature(self, line: Node) -> None:
        name = line.children[0]
        if feature_key(name.value) in self.names:
            hint = "give all its values on one line, as in `feature voice: + b d, - p t`"
            raise fault(name, f"the feature `{name.value}` is already declared", hint)
        self._feature_name(name.value, name)

    def look_up(self, segment: str, version: int) -> bool:
        """Whether a table or the chart has the segment. The chart fills what tables leave out."""
        if self.uses_chart and (values := chart.values_of(segment, version)):
            named = {
                self.names[feature]: value
                for feature, value in values.items()
                if feature in chart.FEATURES or feature in self._secondary
            }
            self.rows[segment] = self._secondary | named | self.rows.get(segment, {})
        return segment in self.rows

    def _feature_name(self, name: str, place: Node) -> str:
        if not name.strip():
            raise fault(place, "a feature needs a name")
        if len(self.names) == MAX_FEATURES and feature_key(name) not in self.names:
            message = f"a grammar can have at most {MAX_FEATURES} features"
            raise past_limit(place, message, "leave out those that tell no segments apart")
        declared = self.names.setdefault(feature_key(name), name)
        self.feature_places.setdefault(declared, place)
        return declared

    def _add_row(self, segment: str, values: Iterable[tuple[str, str]], place: Node) -> None:
        self.row_places.setdefault(segment, place)
        row = self.rows.setdefault(segment, {})
        for feature, value in values:
            if row.setdefault(feature, value) != value:
                raise fault(
                    place, f"an earlier table gives `{segment}` another value for `{feature}`"
                )
