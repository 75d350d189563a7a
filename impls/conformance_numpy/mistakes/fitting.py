"""Proposals for the number in a mistake, such as an eps: the ones that people use, or round ones near an estimate."""

from conformance.layers.tolerance import FLT_EPSILON
from conformance_numpy.mistakes import Fit

EPSILONS = (1e-7, 1e-8, 1e-12, 1e-10, 1e-6, 1e-5, 1e-9, 1e-4, 1e-15, 1e-16, 1e-20, 1e-30, FLT_EPSILON)


def usual(*numbers: float) -> Fit:
    """Propose the numbers that people use. One that is solved for would fit any single wrong value, such as a loss."""
    return lambda call, outputs: numbers


def round_numbers(estimate: float) -> list[float]:
    """What a person may have written for a positive estimate: 0.0003, 0.00025 and 0.000251 for 0.00025071."""
    if not 0 < estimate < 1e30:
        return []
    return list(dict.fromkeys(float(f"{estimate:.{digits}g}") for digits in (1, 2, 3)))


def round_eps(estimate: float) -> list[float]:
    """The same for an eps. Nobody writes one outside this range, so there the estimate stands for something else."""
    return [eps for eps in round_numbers(estimate) if 1e-12 <= eps <= 1]
