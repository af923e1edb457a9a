import sys

import numpy as np
import pytest

from acrostream.engine import Expander
from acrostream.models.expansion import Options
from acrostream.models.expansion.catalogue import listings
from acrostream.models.expansion.ensembles import HardVote, SoftVote
from acrostream.models.expansion.predictors.baselines import Random
from acrostream.models.expansion.representators.sentence_model import SentenceModel
from acrostream.schemas import ModelError, SettingsError
from support.expanding import (
    BANK,
    BANK_TEXT,
    RADIO,
    RADIO_TEXT,
    answers,
    corpus_rows,
    fast,
    write_rows,
)

PLUGIN = '''
import numpy as np
from acrostream.models.expansion import Embedder

class Radio(Embedder):
    """Whether a text speaks of an antenna."""

    def embed(self, texts):
        return np.array([[1, 0] if "antenna" in text else [0, 1] for text in texts])
'''


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_rows(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", corpus_rows())


@pytest.fixture(scope="module")
def model():
    try:
        return SentenceModel(Options().embedding_model, "cpu")
    except ModelError as error:
        pytest.skip(str(error))


def chosen(expander):
    return [answers(expander, text)["NRB"] for text in (BANK_TEXT, RADIO_TEXT)]


@pytest.mark.parametrize(
    "name",
    [
        *(f"cossim:{name}" for name in ("ccv", "dcv", "tfidf", "lda", "doc2vec")),
        *(f"{name}:tfidf" for name in ("svm", "lr", "rf", "ridge")),
        "svm:tfidf+lda+neighbours",
        "soft-vote(svm:tfidf, most-frequent)",
        "hard-vote(cossim:ccv,lr:dcv,most-frequent)",
    ],
)
def test_each_disambiguator_reads_the_context(corpus, name):
    assert chosen(fast(corpus, disambiguator=name)) == [BANK, RADIO]


@pytest.mark.parametrize(
    "name", ["svm:tfidf", "lr:ccv", "rf:dcv", "ridge:tfidf", "cossim:lda", "cossim:doc2vec"]
)
def test_senses_with_no_example_can_be_weighed(tmp_path, name):
    (tmp_path / "g.csv").write_text(f"short,long\nNRB,{BANK}\nNRB,{RADIO}\nNRB,No Reply Bounce\n")
    expander = fast(tmp_path / "g.csv", disambiguator=name, min_confidence=0)
    assert answers(expander, "NRB heard the national radio board's case.")["NRB"] == RADIO


def test_the_baselines_read_none(corpus):
    assert chosen(fast(corpus, disambiguator="most-frequent")) == [BANK, BANK]
    expander = fast(corpus, disambiguator="random", min_confidence=0)
    picks = [answers(expander, f"NRB savings {n}")["NRB"] for n in [*range(20), 0]]
    assert set(picks) == {BANK, RADIO} and picks[0] == picks[-1]


def test_a_hard_vote_counts_heads_and_a_soft_one_confidence():
    opinions, members = np.array([[0.51, 0.49], [0.51, 0.49], [0.0, 1.0]]), [Random(Options())]
    assert HardVote(members).combine(opinions).argmax() == 0
    assert SoftVote(members).combine(opinions).argmax() == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"extractor": "svm"}, "no extractor is called 'svm'; choose from aligned"),
        ({"disambiguator": "svm"}, "write PREDICTOR:REPRESENTATOR"),
        ({"disambiguator": "svm:bert"}, "no representator is called 'bert'"),
        ({"disambiguator": "knn:tfidf"}, "no predictor is called 'knn'"),
        ({"disambiguator": "soft-vote(svm:tfidf)"}, "two or more members"),
    ],
)
def test_a_wrong_name_gives_the_choices(options, message):
    with pytest.raises(SettingsError, match=message):
        fast(**options)


def test_a_plugin_is_one_class_and_an_entry_point(corpus, tmp_path, monkeypatch):
    (tmp_path / "radio_plugin.py").write_text(PLUGIN)
    (info := tmp_path / "radio_plugin-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: radio-plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[acrostream.techniques]\nradio = radio_plugin:Radio\ngone = radio_plugin:Gone\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    kinds = {listing.name: listing.kind for listing in listings()}
    assert (kinds["radio"], kinds["gone"]) == ("representator", "broken")
    assert chosen(fast(corpus, disambiguator="lr:radio")) == [BANK, RADIO]


def test_doc2vec_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(ModelError, match=r"acrostream\[gensim\]"):
        fast(disambiguator="cossim:doc2vec")


def test_a_missing_model_names_both_ways_out(tmp_path):
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(ModelError, match=r"ACROSTREAM_EMBEDDING_MODEL.*--profile fast"):
            Expander.from_files(embedding_model=str(folder))
    assert answers(fast(embedding_model=str(tmp_path)), "NRB") == {"NRB": None}


def test_the_default_profile_reads_meaning_and_keeps_its_vectors(model, tmp_path, monkeypatch):
    embedded = []
    monkeypatch.setattr(
        SentenceModel,
        "summed",
        lambda _, texts, run=model.summed: embedded.extend(texts) or run(texts),
    )
    path, rows = tmp_path / "store.sqlite", corpus_rows()
    with Expander.from_store(path, learn=True) as first:
        first.expand(rows)
        assert answers(first, "QZV is unknown.") == {"QZV": None} and embedded == []
        # No word of this is in any example.
        assert answers(first, "NRB lent money to a borrower who paid in cash.") == {"NRB": BANK}
    assert rows[0]["text"] in embedded
    embedded.clear()
    with Expander.from_store(path) as second:
        assert answers(second, "NRB silenced a pirate FM show.")["NRB"] == RADIO
    assert embedded and rows[0]["text"] not in embedded


def test_a_long_text_is_read_to_its_end(model):
    filler = "The meeting began at noon and went on. " * 40
    money, radio, topic = model.summed(
        [filler + "Loans and cash. " * 60, filler + "Radio masts. " * 60, "money"]
    )
    assert money @ topic / np.linalg.norm(money) > 1.2 * radio @ topic / np.linalg.norm(radio)
