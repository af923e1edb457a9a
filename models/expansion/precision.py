"""When to compute in bfloat16."""


def halves_well(device: str) -> bool:
    """Say whether it is a processor on which half precision is two or three times as fast."""
    import torch

    return device == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
