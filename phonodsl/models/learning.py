"""Learning a grammar from a corpus."""

from dataclasses import replace
from typing import Any

from phonodsl.engine.fitting import fit_weights
from phonodsl.files import Source
from phonodsl.induction.draft import Draft
from phonodsl.induction.learner import induce
from phonodsl.induction.settings import LearnSettings
from phonodsl.induction.statements import statements
from phonodsl.language.editing import extended, from_inventory
from phonodsl.models.fitting import rounded, tell_of_blind_spots, with_weights
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import infer_inventory
from phonodsl.phonology.frequency import counted
from phonodsl.phonology.specification import HARD, Specification
from phonodsl.phonology.words import Words
from phonodsl.reporter import command, warn
from phonodsl.tables.corpora import WordSource, as_corpus


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during learning. `grammar` is what had been learned by then, with its weights."""

    def __init__(self, grammar: Grammar):
        super().__init__()
        self.grammar = grammar


def learn(grammar: Grammar | Source | None, corpus: WordSource, **settings: Any) -> Grammar:
    """The grammar with the constraints that the corpus calls for added. See docs/learning.md.

    `grammar` gives the features, the tiers and any constraints to start from. With None, the
    learner works over the corpus's bare segments. `settings` are the fields of `LearnSettings`.
    Ctrl-C returns the grammar so far, with a warning.

    >>> learned = learn(None, {"p a": 50, "a p": 50, "a a": 50}, frequency="counts")
    >>> list(learned.weights)
    ['*p p']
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
    spec = spec or from_inventory(infer_inventory(corpus))
    words, frequency = counted(corpus, spec.inventory, chosen.frequency, chosen.unknown)
    chosen = replace(chosen, frequency=frequency)
    outcome = induce(spec, words, chosen)
    if chosen.method == "categorical":
        # Beside weighted constraints, a ban has to say that it needs no weight.
        weight = HARD if Grammar(spec).kind == "maxent" else None
        findings = outcome.draft.findings
        learned = extended(
            spec, statements(spec, findings, [weight] * len(findings), chosen.method)
        )
        if findings and spec.fitted:
            warn(
                f"The weights were fitted without the new bans. {command('fit')} will update them."
            )
    else:
        learned = _weighted(spec, outcome.draft, corpus, words, chosen)
    if outcome.interrupted:
        raise Interrupted(Grammar(learned))
    return Grammar(learned)


def _weighted(
    spec: Specification, draft: Draft, corpus: Corpus, words: Words, settings: LearnSettings
) -> Specification:
    """Fit exactly, as `fit` would, and write down the findings that keep a weight."""
    constraints = [*spec.constraints, *(each.candidate.constraint() for each in draft.findings)]
    fit = fit_weights(spec.inventory, constraints, words, settings.sigma2, start=draft.weights)
    tell_of_blind_spots(spec, fit)
    weights = rounded(fit.weights)
    kept = [each for each in zip(draft.findings, weights[draft.given :], strict=True) if each[1]]
    findings, learned = [finding for finding, _ in kept], [weight for _, weight in kept]
    record: dict[str, str | float] = {
        "method": settings.method,
        "frequency": settings.frequency or "counts",
        "sigma2": settings.sigma2,
    }
    grown = extended(spec, statements(spec, findings, learned, settings.method))
    return with_weights(grown, weights[: draft.given] + learned, fit, corpus, words, record)
