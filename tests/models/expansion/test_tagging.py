"""The parts that the tagging extractors share, without any network."""

import pytest

from acrostream.models.expansion.extractors.base import Definition
from acrostream.models.expansion.extractors.tagging.pairing import paired
from acrostream.models.expansion.extractors.tagging.tags import Words, tagged
from acrostream.models.expansion.extractors.tagging.windows import windows
from acrostream.models.expansion.extractors.voting import vote
from acrostream.models.expansion.languages import shipped_languages
from acrostream.models.expansion.trained.base import Label, Labelled
from acrostream.models.expansion.trained.encoder import Encoder
from support.encoders import tiny_encoder

LETTERS = ".SsLl"


def spelled(text, definitions):
    return [(text[slice(*found.short)], text[slice(*found.long)]) for found in definitions]


@pytest.mark.parametrize(
    ("text", "label", "tags"),
    [
        ("QZ is a quay zone. Quay\nZones (QZs) pay", ("QZ", "quay zones"), "......Ll.S.."),
        ("a CD-ROM: compact disc", ("CD-ROM", "Compact Disc"), ".Sss.Ll"),
        ("the quay zones (QZs)", ("QZ", "quay zone"), ".Ll.S."),
        ("ZIP improved (ZIP)", ("ZIP", "ZIP improved"), "Ll.S."),
    ],
)
def test_a_label_is_tagged_where_its_forms_are_closest(text, label, tags):
    labels = [Label(*label), Label("QZ", "absent words"), Label("QZ", "is a", in_text=False)]
    [example] = tagged([Labelled(text, shipped_languages().named("en"), labels)], "tagger")
    assert "".join(LETTERS[tag] for tag in example.tags) == tags


@pytest.mark.parametrize(
    ("text", "tags", "pairs"),
    [
        (
            "quay zones and arms offices (QZs and AOs)",
            "Ll.Ll.S.S.",
            [("QZs", "quay zones"), ("AOs", "arms offices")],
        ),
        ("Quay Zone (Kaizone)", "ll.S.", [("Kaizone", "Quay Zone")]),
        ("the (Quay Zone) (QZ),", ".LlllSsss", [("QZ", "Quay Zone")]),
        ("inner calcium ([Ca2+]i)", "LlSssssss", [("[Ca2+]i", "inner calcium")]),
        ("Quay Zone is far away from here, as is NRB", "Ll........S", []),
        ("Quay Zone is far away from here, as is QZ", "Ll........S", [("QZ", "Quay Zone")]),
    ],
)
def test_forms_are_paired_by_their_letters_and_distance(text, tags, pairs):
    found = paired(Words(text), [LETTERS.index(tag) for tag in tags], [1.0] * len(tags))
    assert spelled(text, found) == pairs


def test_windows_tag_every_word_once_with_context_on_both_sides(tmp_path):
    encoder = Encoder.pretrained(str(tiny_encoder(tmp_path, ["quay zone"])))
    words = Words("Quay zébra 🙂, zone " * 100)
    cut = windows(words, encoder)
    assert [number for window in cut for number in window.words] == list(range(len(words)))
    heads = [encoder.tokenizer.id_to_token(w.ids[head]) for w in cut for head in w.heads]
    assert heads == ["quay", "z", "[UNK]", ",", "zone"] * 100
    assert all(len(window.ids) == len(window.shapes) <= encoder.most_tokens for window in cut)
    assert all(w.heads[0] > 20 and len(w.ids) - w.heads[-1] > 20 for w in cut[1:-1])


def test_a_vote_settles_whether_and_where():
    text = "big quay zone (QZ), arms office (AO), quay zone (QZ)"
    wide, narrow = Definition((15, 17), (0, 13), 0.9), Definition((15, 17), (4, 13), 0.4)
    repeat, lone = Definition((49, 51), (38, 47), 0.4), Definition((33, 35), (20, 31), 1.0)
    ballots = [[wide, lone], [narrow], [repeat]]
    [hard], [soft] = vote(text, ballots, soft=False), vote(text, ballots, soft=True)
    assert (hard.long, soft.long) == (narrow.long, wide.long)
    assert hard.confidence == pytest.approx(1.7 / 3)
    assert vote(text, [[narrow], [narrow], []], soft=True) == []
