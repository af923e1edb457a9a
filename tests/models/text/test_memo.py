from acrostream.models.text.memo import Memo


def test_a_word_is_worked_out_once_until_the_memo_is_full():
    asked = []
    memo = Memo(lambda word: asked.append(word) or word.lower(), size=2)
    assert [memo[word] for word in "ABABCA"] == list("ababca")
    assert asked == list("ABCA")
    assert len(memo) == 2
