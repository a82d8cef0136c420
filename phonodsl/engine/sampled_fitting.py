"""Fitting from samples: draw words near the weights so far, refit on them, and repeat."""

from dataclasses import replace

import numpy as np

from phonodsl.engine.baseline import Baseline, Optimum, Problem
from phonodsl.engine.estimator import SEED, Estimator
from phonodsl.engine.importance import ImportanceSample
from phonodsl.engine.optimiser import ConvergenceError
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.specification import HARD
from phonodsl.reporter import progress

MAX_SAMPLED_SEGMENTS = 5_000_000
"""In the sample that decides the weights. The Monte Carlo error says what that leaves open."""

_WORDS_PER_WORD = 50
_FEWEST_WORDS = 60_000
_FIRST_WORDS = 12_000
_ROUNDS = 60
_REACH = 2.0
"""How far one sample may move a weight."""

_RARE = 0.005
"""Proposed words have each violation and each segment at least this often, to measure it by."""


def sample_size(counts: Floats) -> int:
    """How many words to draw for a corpus with these counts of each length."""
    mean_length = max(float(np.average(np.arange(len(counts)), weights=counts)), 10)
    wanted = max(_WORDS_PER_WORD * float(counts.sum()), _FEWEST_WORDS)
    return int(min(wanted, MAX_SAMPLED_SEGMENTS / mean_length))


def sampled_optimum(
    estimator: Estimator, problem: Problem, hard: Bools, counts: Floats, pooled: bool, size: int
) -> tuple[Optimum, ImportanceSample]:
    """The optimum on a last sample of `size` words, and that sample.

    A sample is trusted only as far as most of its words still count after reweighting.
    """
    random = np.random.default_rng(SEED)
    constraints = len(problem.start)
    here = np.append(problem.start, problem.terms)
    often = counts.sum() * min(_RARE, 0.5 / len(here))
    shares = np.exp(problem.terms.min() - problem.terms)
    segments = counts @ np.arange(len(counts)) * (shares / shares.sum())
    expected = np.append(np.full(constraints, often), segments).clip(1e-300)
    words = min(_FIRST_WORDS, size)
    with progress("Fitting by sampling") as advance:
        for done in range(_ROUNDS):
            advance(done, f"{words:,} words")
            discount = np.log(often / expected.clip(max=often))
            weights, terms = np.split(here - discount, [constraints])
            weights = np.where(hard, HARD, weights.clip(problem.start.clip(max=0)))
            sample = estimator.sample(weights, terms, counts, words, random, pooled)
            first = sample.covariance(here)
            best = problem.solved(sample, tolerance=1e-3, covariance=first, reach=_REACH)

            step = np.append(best.weights, best.terms) - here
            before, after = sample.efficiency(here), sample.efficiency(here + step)
            if after > before / 2:
                if words == size and not best.confined:
                    return best, sample
                if not best.confined or done > _ROUNDS / 3:
                    words = size if 8 * words > size else 4 * words
            while sample.efficiency(here + step) < before / 8:
                step *= 0.7
            here = here + step
            found = sample(here)[1]
            expected = np.where(found > 0, found, expected)
            problem = replace(problem, start=here[:constraints], terms=here[constraints:])
    raise ConvergenceError(
        "The grammar is too large to fit exactly, and its weights did not settle under sampling. "
        "Use fewer tiers, take the longest words out, or lower sigma2."
    )


def monte_carlo_errors(best: Optimum, sample: ImportanceSample, baseline: Baseline) -> Floats:
    """Noise in the expectations, carried through to the weights as if none were at a bound."""
    objective = best.objective
    noise = baseline.projected(sample.noise(np.append(best.weights, best.terms)))
    moving = best.free
    among = np.ix_(moving, moving)
    curvature = objective.expectations.covariance(best.point) + np.diag(objective.precision)
    inverse = np.linalg.pinv(curvature[among], hermitian=True)
    errors = np.zeros(len(moving))
    variances = (inverse @ noise[among] @ inverse).diagonal()
    errors[moving] = np.sqrt(variances.clip(0))
    return errors[: len(best.weights)]
