"""Let one thread at a time build a torch model."""

import threading

# transformers changes torch's default type and initialisers for the whole process while it loads,
# so a model that another thread built meanwhile would come out in mixed precision.
ONE_MODEL_AT_A_TIME = threading.Lock()
