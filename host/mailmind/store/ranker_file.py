"""The ranker that ships fitted, as JSON. benchmarks/fit_ranker.py writes it."""

import json
import os
from importlib.resources import files
from pathlib import Path

import numpy as np

from mailmind.errors import Code, MailMindError
from mailmind.folders.ranker import Ranker


def load_ranker() -> Ranker:
    """MAILMIND_RANKER names another file, so that a mailbox can be scored by a ranker that never saw it."""
    chosen = os.environ.get("MAILMIND_RANKER")
    file = Path(chosen) if chosen else files("mailmind.folders") / "ranker.json"
    try:
        center, spread, *weights = (np.array(array, np.float32) for array in json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise MailMindError(
            Code.INSTALL_FAILED,
            f"Cannot read the ranker {file}: {error}. "
            + ("Correct or unset MAILMIND_RANKER." if chosen else "Install MailMind again."),
        ) from error
    return Ranker(center, spread, weights)


def save_ranker(ranker: Ranker, file: Path) -> None:
    arrays = (ranker.center, ranker.spread, *ranker.weights)
    lines = (json.dumps(array.astype(float).round(4).tolist(), separators=(",", ":")) for array in arrays)
    file.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="ascii")
