import numpy as np
import pytest
import torch

from acrostream.models.alignment.encoders.batched import BatchedScorer
from acrostream.models.alignment.encoders.compact import CompactEncoder
from acrostream.models.alignment.encoders.compact_cpu import CompiledCompact
from acrostream.models.alignment.encoders.integer_products import STEPS, add_products, tiled


def product(vectors, matrix, turn=0):
    tiles, units = tiled(matrix.astype(np.float32))
    out = np.zeros((len(vectors), units.size), dtype=np.float32)
    add_products(out, np.round(vectors * STEPS).astype(np.int16), tiles, units, turn)
    return out[:, : matrix.shape[1]]


@pytest.mark.parametrize("shape", [(2, 1), (96, 384), (192, 384), (22, 100)])
@pytest.mark.parametrize("turn", [0, 1])
def test_products_are_close_to_those_of_floats(shape, turn):
    random = np.random.default_rng(7)
    matrix, vectors = random.normal(size=shape), random.uniform(-1, 1, (5, shape[0]))
    np.testing.assert_allclose(product(vectors, matrix, turn), vectors @ matrix, atol=0.01)


@pytest.mark.parametrize("rows", [2, 192, 2000])
def test_the_largest_sums_do_not_overflow(rows):
    matrix = np.tile([3.0, -3.0, 1e-6, 0.0], (rows, 1))
    vectors = np.array([[1.0] * rows, [-1.0] * rows])
    np.testing.assert_allclose(product(vectors, matrix), vectors @ matrix, rtol=0.01)


def test_an_encoder_of_another_size_agrees_with_torch():
    torch.manual_seed(7)
    encoder = CompactEncoder(embedding=8, hidden=22, layers=3).eval()
    weights = {name: value.numpy() for name, value in encoder.state_dict().items()}
    names = ["NORVALE RIVER BANK", "", "A"]
    expected = BatchedScorer(encoder, "cpu")(names)
    np.testing.assert_allclose(CompiledCompact(weights, 3)(names), expected, atol=1e-3)
