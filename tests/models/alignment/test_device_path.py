"""The batched path that a GPU takes, run on the CPU and, where there is one, on the GPU."""

import numpy as np
import pytest
import torch

from acrostream.models.alignment import Aligner
from acrostream.models.alignment import devices as device_names
from acrostream.models.alignment.clsl import Clsl
from acrostream.models.alignment.encoders.batched import BatchedScorer
from acrostream.models.alignment.encoders.catalogue import saved_encoder
from acrostream.models.alignment.faster_device import LEAST_GPU_NAMES, FasterDevice
from acrostream.models.alignment.model import Model, shipped_model
from acrostream.schemas import ModelError

no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
devices = pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=[pytest.mark.gpu, no_gpu])]
)
NAMES = ["NORVALE RIVER BANK", "A", "", "МОРСКОИ БАНК 東", "HALVEX TRADING HOUSE", "KELVARA " * 20]
NAMES += [f"OSTREL EXPORT GR {number:03}" for number in range(9)]


@pytest.fixture
def encoder():
    model = shipped_model()
    return saved_encoder(model.encoder, model.settings, model.weights)


def chances(logits):
    return 1 / (1 + np.exp(-logits))


@devices
@pytest.mark.parametrize(("half", "tolerance"), [(False, 2e-3), (True, 3e-2)])
def test_torch_agrees_with_the_compiled_pass(encoder, device, half, tolerance, monkeypatch):
    # oneDNN lacks a half-precision LSTM on most processors; torch's own kernel has one.
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", not half)
    batched = BatchedScorer(encoder, device, batch_characters=256, half=half)(NAMES)
    compiled = shipped_model().scorer("cpu")(NAMES)
    np.testing.assert_allclose(chances(batched), chances(compiled), atol=tolerance)


@devices
def test_scores_do_not_depend_on_the_batch(encoder, device):
    scorer = BatchedScorer(encoder, device, batch_characters=320)
    np.testing.assert_array_equal(scorer(NAMES), np.concatenate([scorer([n]) for n in NAMES]))


def with_memory_for(encoder, rows):
    sizes = []

    def check(_, arguments):
        sizes.append(len(arguments[0]))
        if sizes[-1] > rows:
            raise torch.OutOfMemoryError

    encoder.register_forward_pre_hook(check)
    return sizes


def test_running_out_of_memory_halves_the_batch(encoder):
    names = NAMES[-9:]
    expected = shipped_model().scorer("cpu")(names)
    sizes = with_memory_for(encoder, 4)
    width = encoder.width_for(names[0])
    scored = BatchedScorer(encoder, "cpu", batch_characters=16 * width)(names)
    assert sizes == [16, 8, 4, 4, 4]
    np.testing.assert_allclose(chances(scored), chances(expected), atol=2e-3)


def test_no_memory_at_all_is_an_error(encoder):
    with_memory_for(encoder, 0)
    with pytest.raises(ModelError, match="no memory"):
        BatchedScorer(encoder, "cpu")(NAMES)


@pytest.mark.parametrize(("gpu_seconds", "winner"), [(0.1, "gpu"), (10, "cpu")])
def test_a_large_batch_goes_to_the_faster_device(gpu_seconds, winner):
    now = [0.0]

    def taking(name, seconds):
        def score(texts):
            now[0] += seconds * len(texts)
            return name, len(texts)

        return score

    scorer = FasterDevice(taking("cpu", 1), lambda: taking("gpu", gpu_seconds), lambda: now[0])
    assert scorer(["A"] * 5000) == (winner, 5000)
    assert scorer(["A"] * (LEAST_GPU_NAMES - 1))[0] == "cpu"


def test_auto_wakes_the_gpu_for_bulk_work_alone(monkeypatch):
    asked, on_cpu = [], shipped_model().scorer("cpu")
    monkeypatch.setattr(device_names, "_cuda_devices", lambda: 1)
    monkeypatch.setattr(Model, "scorer", lambda _, device: asked.append(device) or on_cpu)
    clsl, many = Clsl(device="auto"), ["A"] * LEAST_GPU_NAMES
    assert Aligner().align([("NRB", "Norvale River Bank")])[0].match
    clsl.score_long_forms(NAMES, bulk=True)
    clsl.score_long_forms(many)
    assert asked == ["cpu", "cpu"]
    clsl.score_long_forms(many, bulk=True)
    assert asked[2:] == ["cuda:0"]
    Clsl(device="cuda").score_long_forms(NAMES)
    assert asked[3:] == ["cuda:0"], "a device that is named is obeyed"


@pytest.mark.gpu
@no_gpu
def test_the_gpu_gives_the_cpus_verdicts():
    pairs = [("NRB", "Norvale River Bank"), ("OVA", "Norvale River Bank"), ("P2P", "peer to peer")]
    on_gpu, on_cpu = (Aligner(device=device).align(pairs) for device in ("cuda", "cpu"))
    assert [(a.match, a.positions) for a in on_gpu] == [(a.match, a.positions) for a in on_cpu]
