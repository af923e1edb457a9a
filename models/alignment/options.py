"""The names that users choose among. Light enough for a command's help."""

METHODS = ("shb", "shf", "im", "shb-im", "shf-im", "pda", "clsl")
DECODERS = ("exact", "beam")
OBJECTIVES = ("likelihood", "sum")
ENCODERS = ("compact", "canine", "byt5")

# The paper's defaults.
BEAM_WIDTH = 3
DECAY = 0.01
DELIMITERS = " -'_"
