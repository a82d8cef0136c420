"""The optimiser, on a model whose optimum has a closed form."""

import numpy as np
import pytest

from phonodsl.engine.objective import Objective, Prior, covariance_by_slope
from phonodsl.engine.optimiser import ConvergenceError, optimise


class Quadratic:
    """Σ log Z = |w|²/2, so that alone each weight's optimum is −O."""

    def __call__(self, weights):
        return weights @ weights / 2, -weights

    def covariance(self, weights):
        return covariance_by_slope(self, weights)


def test_each_weight_has_its_own_mean_variance_and_bounds():
    prior = Prior(
        mean=np.array([0, 4, 0, 0, 0.0]),
        variance=np.array([np.inf, 0.5, 1, 1, 1]),
        lower=np.array([0, 0, 0, -9, 0.0]),
        upper=np.array([9, 9, 9, 9, 1.0]),
    )
    objective = Objective(Quadratic(), np.array([-2, -1, 3, 3, -8.0]), prior)
    assert optimise(objective) == pytest.approx([2, 3, 0, -1.5, 1], abs=1e-5)


def test_weights_that_are_not_free_stay():
    objective = Objective(Quadratic(), np.array([-2, -2.0]))
    found = optimise(objective, np.array([70.0, 5.0]), np.array([False, True]))
    assert found == pytest.approx([70, 1], abs=1e-5)


@pytest.mark.parametrize("loss", [lambda w: w @ w, lambda w: np.nan])
def test_a_search_that_fails_is_an_error(loss):
    class Inconsistent(Quadratic):
        def __call__(self, weights):
            return loss(weights), np.ones(1)

    with pytest.raises(ConvergenceError, match="did not converge"):
        optimise(Objective(Inconsistent(), np.zeros(1)))
