"""What `phonodsl check` would say, as an editor shows it."""

from lsprotocol import types

from phonodsl.analysis.checking import check
from phonodsl.language.syntax import Source
from phonodsl.lsp.buffer import Buffer, file_of
from phonodsl.phonology.specification import Diagnostic, Span

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


def diagnose(buffer: Buffer) -> list[types.Diagnostic]:
    """Examples wait until the errors are mended, since they would run on half a grammar."""
    errors = buffer.reading.errors
    found = [*errors, *buffer.spec.warnings] if errors else check(buffer.spec)
    return [_converted(buffer, diagnostic) for diagnostic in found]


def _converted(buffer: Buffer, diagnostic: Diagnostic) -> types.Diagnostic:
    span, message, related = diagnostic.span, diagnostic.message, None
    if diagnostic.path and diagnostic.path != buffer.path:
        origin = buffer.location(Source(diagnostic.text, diagnostic.path), span)
        related = [types.DiagnosticRelatedInformation(origin, message)]
        message = f"in {diagnostic.path.name}, line {origin.range.start.line + 1}: {message}"
        span = _include_line(buffer, diagnostic)
    return types.Diagnostic(
        buffer.positions.range(span),
        f"{message}\nhint: {diagnostic.hint}" if diagnostic.hint else message,
        _SEVERITIES[diagnostic.severity],
        source="phonodsl",
        related_information=related,
    )


def _include_line(buffer: Buffer, diagnostic: Diagnostic) -> Span:
    """The line that includes the faulty file or, if it comes by way of another, the first."""
    lines = buffer.reading.document.of("include")
    return next((line for line in lines if file_of(line) == diagnostic.path), lines[0]).span
