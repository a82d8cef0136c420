"""Time the fitting of 100,000 candidates and 100 constraints against a plain loop with SciPy.

python benchmarks/tableaux.py [CANDIDATES]

Times are seconds of the processor, on one thread.
"""

import os
import sys
import tempfile
import time
import warnings
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from scipy.optimize import minimize

import phonodsl

CONSTRAINTS = 100
CANDIDATES_EACH = 5
TOKENS_EACH = 20
SIGMA2 = 1e6


def write_tableaux(path: Path, candidates: int = 100_000) -> None:
    """Sparse random violations, and counts drawn from known weights."""
    random = np.random.default_rng(0)
    violations = random.poisson(0.1, (candidates, CONSTRAINTS))
    masses = np.exp(-violations @ random.uniform(0, 2, CONSTRAINTS)).reshape(-1, CANDIDATES_EACH)
    counts = random.multinomial(TOKENS_EACH, masses / masses.sum(axis=1, keepdims=True)).ravel()
    lines = [",".join(["Input,Output,Frequency", *(f"C{each}" for each in range(CONSTRAINTS))])]
    for row, marks in enumerate(violations.tolist()):
        cells = ",".join(map(str, marks))
        lines.append(f"in{row // CANDIDATES_EACH},out{row},{counts[row]},{cells}")
    path.write_text("\n".join(lines) + "\n")


def plain_loop(tableaux) -> float:
    """The log likelihood at the optimum, with an exact gradient and SciPy's default tolerance."""
    cuts = tableaux.starts[1:]
    each = list(
        zip(np.split(tableaux.violations, cuts), np.split(tableaux.counts, cuts), strict=True)
    )

    def loss(weights):
        total, gradient = weights @ weights / (2 * SIGMA2), weights / SIGMA2
        for violations, counts in each:
            scores = -violations @ weights
            logs = scores - scores.max()
            logs -= np.log(np.exp(logs).sum())
            total -= counts @ logs
            gradient = gradient + (counts - counts.sum() * np.exp(logs)) @ violations
        return total, gradient

    bounds = [(0, None)] * CONSTRAINTS
    return -minimize(loss, np.zeros(CONSTRAINTS), jac=True, method="L-BFGS-B", bounds=bounds).fun


def timed(name: str, work):
    start = time.process_time()
    result = work()
    print(f"| {name} | {time.process_time() - start:.2f} |", flush=True)
    return result


def main() -> None:
    warnings.simplefilter("ignore", phonodsl.PhonodslWarning)
    print("| Step | Seconds |\n| --- | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        write_tableaux(path := Path(folder, "tableaux.csv"), *map(int, sys.argv[1:]))
        tableaux = timed("Reading the sheet", lambda: phonodsl.read_tableaux(path))
    fitted = timed("Fitting, with the search for bounding and endless weights", tableaux.fit)
    timed("Intervals and tests for every weight", fitted.weight_table)
    theirs = timed("Fitting by a plain loop with L-BFGS-B", lambda: plain_loop(tableaux))
    print(f"\nLog likelihood: ours {fitted.loglik:.3f}, the loop's {theirs:.3f}")


if __name__ == "__main__":
    main()
