"""Weak labels from a language model behind an OpenAI-compatible address."""

import re
from typing import Any

import httpx
import orjson
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from ..models.alignment.pairs import Pair
from ..models.alignment.training.labels import to_example
from ..schemas.errors import ModelError, SettingsError

_INSTRUCTIONS = (
    "You align an acronym with its long form. The user sends JSON with the acronym and the long "
    "form's characters, each with its index. For each letter or digit of the acronym, in order, "
    "choose the index of the character that it was taken from. Indexes must rise. "
    'Answer with JSON only: {"positions": [index, ...]}'
)
_LIST = re.compile(r"\[[\d\s,]*\]")


def _worth_retrying(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code == 429 or error.response.is_server_error
    return isinstance(error, httpx.TransportError)


class LlmLabeller:
    """Asks about one pair at a time, and trusts only answers that spell the short form."""

    def __init__(self, url: str, model: str, *, api_key: str | None = None) -> None:
        if not url.startswith(("http://", "https://")):
            raise SettingsError("the labeller's address must start with http:// or https://")
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        try:
            self._client = httpx.Client(base_url=url, headers=headers, timeout=120)
        except (httpx.InvalidURL, UnicodeError):
            raise SettingsError(
                "the labeller's address is not valid, or its key not ASCII"
            ) from None
        self._model = model
        self._retrying = Retrying(
            retry=retry_if_exception(_worth_retrying),
            stop=stop_after_attempt(5),
            wait=wait_exponential(0.25),
            reraise=True,
        )

    def close(self) -> None:
        """Release the connection."""
        self._client.close()

    def label(self, pair: Pair) -> Pair:
        """Return the pair with positions, or with None if the answer is no valid alignment."""
        listed = _LIST.findall(self._answer(pair))
        positions = [int(n) for n in re.findall(r"\d{1,9}", listed[-1])] if listed else None
        labelled = pair._replace(positions=positions)
        return labelled if to_example(labelled) else pair._replace(positions=None)

    def _answer(self, pair: Pair) -> str:
        question = {
            "acronym": pair.short,
            "long_form": pair.long,
            "characters": [*enumerate(pair.long)],
        }
        messages = [
            {"role": "system", "content": _INSTRUCTIONS},
            {"role": "user", "content": orjson.dumps(question).decode()},
        ]
        body = {"model": self._model, "temperature": 0, "messages": messages}
        try:
            reply: Any = self._retrying(
                lambda: self._client.post("chat/completions", json=body).raise_for_status()
            ).json()
            return str(reply["choices"][0]["message"]["content"])
        except httpx.HTTPStatusError as error:
            raise ModelError(f"the labeller answered HTTP {error.response.status_code}") from None
        except httpx.HTTPError as error:
            raise ModelError(f"cannot reach the labeller ({type(error).__name__})") from None
        except (ValueError, LookupError, TypeError):
            raise ModelError("the labeller's reply is not an OpenAI chat completion") from None
