"""The trained extractors, through the commands, with a tiny encoder of random weights."""

import itertools
import random
import re
import sys

import pytest

from support.command import run
from support.encoders import tiny_encoder
from support.expanding import answers, expansions, fast, write_rows

NAMES = ["tagger", "scidr-in"]
FILLER = re.findall(r"\w+", "we met with them after a long day and spoke about fees")
NOUNS = re.findall(r"\w+", "Amber Brook Cedar Delta Ember Flint Grove Haven Ivory Jade Kiln Lark")


def filler(rng, count):
    return " ".join(rng.choices(FILLER, k=count))


def rows(seed, count):
    """Half are defined in a way that no rule knows: `Jade Kiln ~ XJ`, whatever the letters."""
    rng = random.Random(seed)
    for number in range(count):
        nouns = rng.sample(NOUNS, rng.randint(2, 4))
        long, short = " ".join(nouns), "".join(noun[0] for noun in nouns)
        short = short if number % 2 else "X" + short[::-1]
        defined = f"{long} ({short})" if number % 2 else f"{long} ~ {short}"
        before, after = (filler(rng, rng.choice([1, 4, 9, rng.randint(1, 110)])) for _ in "ab")
        pairs = [{"short": short, "long": long}]
        yield {"id": number, "text": f"{before} {defined} {after}", "pairs": pairs}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"), FILLER + NOUNS)


@pytest.fixture(scope="module")
def models(tmp_path_factory, base):
    folder = tmp_path_factory.mktemp("models")
    corpus = write_rows(folder / "corpus.jsonl", rows(0, 90))
    for name in NAMES:
        options = ["--base", base, "--output", folder, "--learning-rate", 0.004, "--batch-size", 8]
        outcome = run("train", name, corpus, *options, "--epochs", 4)
        assert outcome.status == 0, outcome.stderr
    return folder


@pytest.mark.parametrize("name", [*NAMES, "hard-vote(aligned, tagger, scidr-in)"])
def test_it_finds_unseen_pairs_that_the_rules_miss(name, models, tmp_path):
    seen = {row["pairs"][0]["long"] for row in rows(0, 90)}
    unseen = [row for row in rows(1, 40) if row["pairs"][0]["long"] not in seen]
    rules, trained = run(
        "evaluate", "expansion", write_rows(tmp_path / "dev.jsonl", unseen),
        "--extractor", "aligned", "--extractor", name, "--models-folder", models,
    ).rows  # fmt: skip
    assert trained["f1"] > 0.9 and trained["difference"] > 0.2 and trained["p_value"] < 0.05
    assert trained["training_seconds"] > rules["training_seconds"] == 0


@pytest.mark.parametrize("name", NAMES)
def test_offsets_hold_in_a_document_of_many_windows(name, models):
    rng = random.Random(2)
    longs = {f"X{a[0]}{b[0]}": f"{a} {b}" for a, b in itertools.pairwise(NOUNS)}
    html = "".join(
        f"<p>cafe\u0301 &amp; {filler(rng, 70)} {long} ~ {short} and fees</p>\r\n"
        for short, long in longs.items()
    )
    found = expansions(fast(extractor=name, models_folder=models), html=html)
    placed = {html[slice(*e.mentions[0])]: html[slice(*e.definition)] for e in found if e.long}
    assert placed == longs


@pytest.mark.parametrize("name", NAMES)
def test_odd_texts_give_nothing_and_leave_the_rest_of_a_batch_alone(name, models):
    expander = fast(extractor=name, models_folder=models)
    text = "we met with Jade Kiln ~ XKJ after a day"
    odd = [" ", "\ufffd", "_", "x" * 5_000, "[SEP] " * 200]
    *others, event = expander.expand([{"id": "d", "text": each} for each in (*odd, text)])
    assert not any(found.long for other in others for found in other.expansions)
    assert event.expansions == expansions(expander, text)
    assert answers(expander, text) == {"XKJ": "Jade Kiln"}


@pytest.mark.parametrize("name", NAMES)
def test_the_same_seed_gives_the_same_model(name, base, tmp_path):
    corpus = write_rows(tmp_path / "corpus.jsonl", rows(0, 8))
    folds = ["--folds", 1] if name == "scidr-in" else []

    def version(seed):
        assert run("train", name, corpus, "--base", base, "--seed", seed, *folds).status == 0
        return fast(extractor=name).model_version

    assert version(1) == version(1) != version(2)


@pytest.mark.parametrize("name", NAMES)
def test_it_cannot_be_used_untrained_or_trained_on_undefined_acronyms(name, tmp_path):
    for extractor in (name, f"soft-vote(aligned,{name})"):
        outcome = run("expand", "--profile", "fast", "--extractor", extractor, stdin=b"NRB")
        assert outcome.status == 1 and f"acrostream train {name}" in outcome.stderr
    row = {"id": 1, "text": "QZ is shut", "pairs": [{"short": "QZ", "long": "Quay Zone"}]}
    outcome = run("train", name, write_rows(tmp_path / "corpus.jsonl", [row]))
    assert outcome.status == 1 and "no text holds both" in outcome.stderr


def test_scidr_says_what_it_lacks(tmp_path, monkeypatch):
    corpus = write_rows(tmp_path / "corpus.jsonl", rows(0, 2))
    assert "at least 3 documents" in run("train", "scidr-in", corpus).stderr
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    assert "acrostream[crf]" in run("train", "scidr-in", corpus).stderr
