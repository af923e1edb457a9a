"""The names that users choose among. Outside `alignment/`, so that help need not load numba."""

from typing import Literal, get_args

Method = Literal["shb", "shf", "im", "shb-im", "shf-im", "pda", "clsl"]
Decoder = Literal["exact", "beam"]
Objective = Literal["likelihood", "sum"]
Encoder = Literal["compact", "canine", "byt5"]

METHODS: tuple[str, ...] = get_args(Method)
DECODERS: tuple[str, ...] = get_args(Decoder)
OBJECTIVES: tuple[str, ...] = get_args(Objective)
ENCODERS: tuple[str, ...] = get_args(Encoder)

# The paper's defaults.
BEAM_WIDTH = 3
DECAY = 0.01
DELIMITERS = " -'_"
