"""MailMind learns how you file mail, on your own machine."""

import gc
import os

__version__ = "0.2.0"

# Our matrices are small. Worker threads would only spin on cores that Thunderbird needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Learning makes millions of short-lived objects and hardly a cycle, so frequent collections only cost time.
gc.set_threshold(50_000, 20, 100)
