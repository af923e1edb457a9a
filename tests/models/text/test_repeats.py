import re

import pytest

from acrostream.models.text.repeats import any_number_of


@pytest.mark.parametrize("count", [0, 1, 255, 256, 257, 1000])
def test_every_whole_repeat_is_taken_and_no_part_of_the_next(count):
    assert re.match(any_number_of(r"-\w++|,"), "-ab" * count + "- x").end() == 3 * count


def test_nothing_is_given_back():
    assert re.match(any_number_of("a") + "a", "a" * 300) is None
