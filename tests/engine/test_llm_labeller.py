import pytest

from acrostream.engine.llm_labeller import LlmLabeller
from acrostream.schemas import SettingsError


@pytest.mark.parametrize(
    ("url", "key"),
    [("127.0.0.1/v1", None), ("http://127.0.0.1:port", None), ("http://127.0.0.1", "nøgle")],
)
def test_an_address_or_key_that_cannot_be_sent_is_refused_at_once(url, key):
    with pytest.raises(SettingsError, match="address"):
        LlmLabeller(url, "any", api_key=key)
