"""The ranker and the judge that ship fitted, as JSON. benchmarks/fit_ranker.py writes them."""

import json
import os
from importlib.resources import files
from pathlib import Path

import numpy as np

from mailmind.errors import Code, MailMindError
from mailmind.folders.ranker import Networks, Ranker


def load_networks() -> Networks:
    """MAILMIND_RANKER names another file, so that a mailbox can be scored by networks that never saw it."""
    chosen = os.environ.get("MAILMIND_RANKER")
    file = Path(chosen) if chosen else files("mailmind.folders") / "ranker.json"
    try:
        content = json.loads(file.read_bytes())
        return Networks(_from_lists(content["ranker"]), _from_lists(content["judge"]))
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise MailMindError(
            Code.INSTALL_FAILED,
            f"Cannot read the ranker {file}: {error}. "
            + ("Fit it with this release, or unset MAILMIND_RANKER." if chosen else "Install MailMind again."),
        ) from error


def save_networks(networks: Networks, file: Path) -> None:
    file.write_text(f'{{"ranker": {_as_text(networks.ranker)}, "judge": {_as_text(networks.judge)}}}\n', "ascii")


def _from_lists(lists: list[object]) -> Ranker:
    center, spread, *weights = (np.array(values, np.float32) for values in lists)
    return Ranker(center, spread, weights)


def _as_text(network: Ranker) -> str:
    arrays = (network.center, network.spread, *network.weights)
    lines = (json.dumps(array.astype(float).round(4).tolist(), separators=(",", ":")) for array in arrays)
    return "[\n" + ",\n".join(lines) + "\n]"
