"""The ranker and the judge that ship fitted, as JSON. benchmarks/fit_ranker.py writes them."""

import json
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from mailmind.arrays import Floats
from mailmind.errors import Code, MailMindError
from mailmind.ranking.ranker import Networks, Ranker

_OF_NO_INPUT = ("hidden_bias", "hidden_to_score", "none_of_these")


def load_networks() -> Networks:
    """MAILMIND_RANKER names another file, so that a mailbox can be scored by networks that never saw it."""
    chosen = os.environ.get("MAILMIND_RANKER")
    file = Path(chosen) if chosen else files("mailmind.ranking") / "ranker.json"
    try:
        content = json.loads(file.read_bytes())
        return Networks(_from_json(content["ranker"]), _from_json(content["judge"]))
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise MailMindError(
            Code.INSTALL_FAILED,
            f"Cannot read the ranker {file}: {error}. "
            + ("Fit it with this release, or unset MAILMIND_RANKER." if chosen else "Install MailMind again."),
        ) from error


def save_networks(networks: Networks, file: Path) -> None:
    file.write_text(f'{{"ranker": {_as_text(networks.ranker)}, "judge": {_as_text(networks.judge)}}}\n', "ascii")


def _from_json(content: dict[str, Any]) -> Ranker:
    inputs = content["inputs"]

    def of_inputs(field: str) -> Floats:
        return np.array([its[field] for its in inputs.values()], np.float32)

    bias, to_score, none = (np.array(content[field], np.float32) for field in _OF_NO_INPUT)
    weights = [of_inputs("to_hidden"), bias, to_score, of_inputs("to_score"), none]
    return Ranker(list(inputs), of_inputs("center"), of_inputs("spread"), weights)


def _as_text(network: Ranker) -> str:
    """One line for each input, so that a change can be read."""
    to_hidden, bias, to_score, direct, none = network.weights
    by_field = {"center": network.center, "spread": network.spread, "to_score": direct, "to_hidden": to_hidden}
    inputs = (
        f'"{name}":{{{_members({field: values[row] for field, values in by_field.items()})}}}'
        for row, name in enumerate(network.names)
    )
    others = _members(dict(zip(_OF_NO_INPUT, (bias, to_score, none), strict=True)))
    return '{"inputs":{\n' + ",\n".join(inputs) + "},\n" + others + "}"


def _members(arrays: dict[str, Floats]) -> str:
    rounded = {name: array.astype(float).round(4).tolist() for name, array in arrays.items()}
    return json.dumps(rounded, separators=(",", ":"))[1:-1]
