"""A BERT-like encoder that is saved whole, so that a trained technique downloads nothing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import orjson

from ....schemas.errors import ModelError
from ....schemas.settings.expansion import DEFAULT_EMBEDDING_MODEL
from ...loading import ONE_MODEL_AT_A_TIME

DEFAULT_BASE = DEFAULT_EMBEDDING_MODEL


@dataclass(frozen=True)
class Encoder:
    """`tokenizer` is a `tokenizers.Tokenizer` that neither pads nor truncates."""

    tokenizer: Any
    network: Any
    """A transformers model with no head. Put it in your own module, and save that one's weights."""
    pad_id: int
    mask_id: int

    @classmethod
    def pretrained(cls, base: str | None) -> Self:
        """Load a hub name or a folder. Weights that come only as a pickle are refused."""
        name = base or DEFAULT_BASE
        folder = Path(name).expanduser()
        if not folder.is_dir() and (folder.is_absolute() or name.startswith(".")):
            raise ModelError(f"the encoder {name} is not a folder")
        source = folder if folder.is_dir() else name
        with ONE_MODEL_AT_A_TIME:
            import torch

            library = _transformers()
            try:
                network = library.AutoModel.from_pretrained(
                    source, use_safetensors=True, dtype=torch.float32, trust_remote_code=False
                )
                wrapper = library.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
                tokenizer = wrapper.backend_tokenizer
            except Exception as error:  # The hub's client and each file format have their own.
                reason = str(error).partition("\n")[0]
                raise ModelError(
                    f"the encoder {name} could not be loaded ({reason}). Give --base the hub name "
                    "or folder of a BERT-like model with safetensors weights"
                ) from None
        if wrapper.pad_token_id is None or wrapper.mask_token_id is None:
            raise ModelError(f"{name} is not a BERT-like encoder: it has no padding or mask token")
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return cls(tokenizer, network, wrapper.pad_token_id, wrapper.mask_token_id)

    def settings(self) -> dict[str, Any]:
        """Return, for `Saved.settings`, all but the weights."""
        config = orjson.loads(self.network.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)  # Where it was loaded from changes no result.
        return {
            "config": config,
            "tokenizer": self.tokenizer.to_str(),
            "pad_id": self.pad_id,
            "mask_id": self.mask_id,
        }

    @classmethod
    def blank(cls, settings: dict[str, Any]) -> Self:
        """Rebuild from `settings`, with weights that are yet to be loaded."""
        with ONE_MODEL_AT_A_TIME:
            library = _transformers()
            config = library.AutoConfig.for_model(**settings["config"])
            network = library.AutoModel.from_config(config, trust_remote_code=False)
        tokenizer = read_tokenizer(settings["tokenizer"])
        return cls(tokenizer, network, settings["pad_id"], settings["mask_id"])

    def brackets(self) -> tuple[list[int], list[int]]:
        """Return the tokens that open and close an input."""
        ids: list[int] = self.tokenizer.encode("").ids
        return ids[:1], ids[1:]

    @property
    def width(self) -> int:
        """The size of a token's vector."""
        return self.network.config.hidden_size

    @property
    def most_tokens(self) -> int:
        """The longest input, special tokens included. RoBERTa reserves two positions."""
        return min(512, getattr(self.network.config, "max_position_embeddings", 512) - 2)


def read_tokenizer(saved: str) -> Any:
    """Rebuild a tokenizer from the JSON that its `to_str` gave."""
    import tokenizers

    library: Any = tokenizers
    return library.Tokenizer.from_str(saved)


def _transformers() -> Any:
    import transformers

    library: Any = transformers
    library.utils.logging.disable_progress_bar()
    # Its report of the pretraining head's unused weights would read as a fault.
    library.utils.logging.set_verbosity_error()
    return library
