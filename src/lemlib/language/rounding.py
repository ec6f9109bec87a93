"""Rounding a finished network's weights, with no further training."""

import math

import numpy as np

from lemlib import checks
from lemlib.coding.quantize import round_to_step
from lemlib.language.model import Floats
from lemlib.language.modelfile import MAX_MAGNITUDE
from lemlib.language.network import STEP_EXPONENTS, STEPS_PER_OCTAVE, Network, QuantizedTensor, checked_layout


def round_at(values: Floats, levels: int, exponent: int) -> QuantizedTensor:
    """Round to an odd number of levels about 0, which are 2^(exponent/4) apart."""
    largest, step = (levels - 1) // 2, 2 ** (exponent / STEPS_PER_OCTAVE)
    return QuantizedTensor(round_to_step(values, step).clip(-largest, largest), exponent)


def round_tensor(values: Floats, levels: int) -> QuantizedTensor:
    """Round to an odd number of evenly spaced levels about 0, with the step of least squared error.

    >>> round_tensor(np.array([-0.6, 0.1, 0.4]), 3).values.tolist()
    [-0.5, 0.0, 0.5]
    """
    candidates = (round_at(values, levels, exponent) for exponent in STEP_EXPONENTS)
    return min(candidates, key=lambda tensor: float(np.square(tensor.values - values).sum()))


def round_network(network: Network, step: float) -> Network:
    """A network that stores every weight of `network`, rounded to the nearest multiple of `step`.

    The step must be one that a model file can state: 2^(e/4) for a whole e from -40 to 23.

    >>> from lemlib.language.catalogue import load_model
    >>> round_network(load_model("sublora-small"), 0.25).stored_count
    20192
    """
    exponent = round(STEPS_PER_OCTAVE * math.log2(checks.positive("the step", step)))
    if exponent not in STEP_EXPONENTS or not math.isclose(step, 2 ** (exponent / STEPS_PER_OCTAVE)):
        raise checks.InputError(
            f"a model file's step is 2^(e/{STEPS_PER_OCTAVE}) for a whole e from {STEP_EXPONENTS[0]} "
            f"to {STEP_EXPONENTS[-1]}, which {step} is not"
        )
    stored = {
        name: QuantizedTensor(round_to_step(weights, step), exponent)
        for name, weights in network.weights.items()
    }
    if any(abs(tensor.integers).max() > MAX_MAGNITUDE for tensor in stored.values()):
        raise checks.InputError(f"a step of {step} is too small for a model file to hold these weights")
    layout = checked_layout(network.architecture, network.vocabulary.size, rank=0, dimension=0)
    return Network(network.vocabulary, network.architecture, layout, stored)
