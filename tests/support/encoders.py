"""A tiny BERT with random weights, so that tests of trained techniques download nothing."""

import re
import string


def tiny_encoder(folder, texts):
    """Write it to `folder`, for --base. It knows the words of `texts`, and spells out others."""
    import torch
    import transformers

    letters = [*string.ascii_lowercase, *string.digits]
    words = sorted({word for text in texts for word in re.findall(r"\w+", text.lower())})
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *string.punctuation, *letters, *(f"##{c}" for c in letters), *words]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=130,
        initializer_range=0.1,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder
