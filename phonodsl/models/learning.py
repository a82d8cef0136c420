"""Learning a grammar from a corpus."""

from dataclasses import replace
from typing import Any

from phonodsl.engine.fitting import fit_weights
from phonodsl.files import Source
from phonodsl.induction.draft import LearnedConstraint
from phonodsl.induction.learner import Outcome, induce
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.writing import Finding, write_learned
from phonodsl.language.unfinished import marked
from phonodsl.models.fitting import rounded, tell_of_blind_spots, with_weights
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.specification import HARD, Specification
from phonodsl.phonology.words import Words
from phonodsl.reporter import command, warn
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.drafting.document import starting_grammar


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during learning. `grammar` is what had been learned by then, with its weights."""

    def __init__(self, grammar: Grammar):
        super().__init__()
        self.grammar = grammar


def learn(grammar: Grammar | Source | None, corpus: WordSource, **settings: Any) -> Grammar:
    """The grammar with the constraints that the corpus calls for added. See docs/learning.md.

    `grammar` gives the features, the tiers and any constraints to start from. With None, the
    learner starts as `init` does, or from bare segments if the words are not IPA or ARPAbet.
    `settings` are the fields of `LearnSettings`.
    Ctrl-C returns the grammar so far, with a warning.

    >>> learned = learn(None, {"p a": 50, "a p": 50, "a a": 50}, frequency="counts")
    >>> [constraint.source for constraint in learned.constraints]
    ['*C C']
    """
    try:
        return learn_to_the_end(grammar, corpus, **settings)
    except Interrupted as stop:
        warn("Learning was interrupted. This is the grammar so far.")
        return stop.grammar


def learn_to_the_end(
    grammar: Grammar | Source | None, corpus: WordSource, **settings: Any
) -> Grammar:
    """`learn`, for callers that must not go on after Ctrl-C: it raises `Interrupted`."""
    chosen = LearnSettings.resolve(settings)
    spec = None if grammar is None else load_grammar(grammar).spec
    corpus = as_corpus(corpus)
    spec = spec or starting_grammar(corpus)
    words, frequency = counted(corpus, spec.inventory, chosen.frequency, chosen.unknown)
    chosen = replace(chosen, frequency=frequency)
    outcome = induce(spec, words, chosen)
    if chosen.method == "categorical":
        learned = _with_bans(spec, outcome, corpus, words)
    else:
        learned = _weighted(spec, outcome, corpus, words, chosen)
    learned = marked(learned, unfinished=outcome.interrupted)
    if outcome.interrupted:
        raise Interrupted(Grammar(learned))
    return Grammar(learned)


def _with_bans(
    spec: Specification, outcome: Outcome, corpus: Corpus, words: Words
) -> Specification:
    # Beside weighted constraints, a ban has to say that it needs no weight.
    weight = HARD if Grammar(spec).kind == "maxent" else None
    findings = [_finding(each, weight) for each in outcome.draft.findings]
    if findings and spec.fitted:
        warn(f"The weights were fitted without the new bans. {command('fit')} will update them.")
    given = [each.weight for each in spec.constraints]
    lines = outcome.vocabulary.declarations(each.constraint.source for each in findings)
    return write_learned(spec, lines, findings, given, words, "categorical", corpus)[0]


def _weighted(
    spec: Specification, outcome: Outcome, corpus: Corpus, words: Words, settings: LearnSettings
) -> Specification:
    """Fit exactly, as `fit` would, and write down the findings that keep a weight."""
    draft = outcome.draft
    fit = fit_weights(
        spec.inventory,
        [*spec.constraints, *(each.candidate.constraint() for each in draft.findings)],
        words,
        settings.sigma2,
        start=draft.weights,
        baseline=settings.baseline,
        start_terms=draft.terms,
    )
    tell_of_blind_spots(spec, fit)
    weights = rounded(fit.weights)
    learned = zip(draft.findings, weights[draft.given :], strict=True)
    findings = [_finding(each, weight) for each, weight in learned if weight]
    record: dict[str, str | float] = {
        "method": settings.method,
        "frequency": settings.frequency or "counts",
        "sigma2": settings.sigma2,
    }
    given = weights[: draft.given]
    lines = outcome.vocabulary.declarations(each.constraint.source for each in findings)
    grown, in_order = write_learned(spec, lines, findings, given, words, settings.method, corpus)
    return with_weights(grown, [weight or 0.0 for weight in in_order], fit, corpus, words, record)


def _finding(learned: LearnedConstraint, weight: float | None) -> Finding:
    candidate = learned.candidate
    constraint = replace(candidate.constraint(), source=candidate.source(), weight=weight)
    return Finding(constraint, learned.core, learned.observed, learned.expected, learned.gain)
