"""A copy of the folder model on disk. It only saves time: the store's records can rebuild it."""

import dataclasses
import zlib
from itertools import chain
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from mailmind.files import replacing
from mailmind.ranking.model import MODEL_PARTS, RankingModel

_PARTS = {part.__name__: part for part in MODEL_PARTS}
# A snapshot of other parts or fields is rebuilt, whether or not the release has changed.
_LAYOUT = [[name, *(field.name for field in dataclasses.fields(part))] for name, part in _PARTS.items()]
_NAME = "folders.snapshot"


def save_snapshot(directory: Path, stamp: str, model: RankingModel) -> None:
    """The file holds the stamp, the model's outline, each array's bytes and a checksum, all in msgpack."""
    arrays: list[np.ndarray] = []

    def describe(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {"$array": len(arrays) - 1, "type": value.dtype.str, "shape": list(value.shape)}
        fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return {"$part": type(value).__name__, "fields": fields}

    outline = msgpack.packb(model, default=describe)
    with replacing(directory / _NAME) as file:
        checksum = 0
        file.write(msgpack.packb([stamp, _LAYOUT, len(arrays) + 1]))
        for chunk in chain([outline], (array.tobytes() for array in arrays)):
            checksum = zlib.crc32(chunk, checksum)
            file.write(msgpack.packb(chunk))
        file.write(msgpack.packb(checksum))


def has_snapshot(directory: Path) -> bool:
    return (directory / _NAME).exists()


def load_snapshot(directory: Path, stamp: str) -> RankingModel | None:
    """None if the snapshot is missing or damaged, or has another stamp."""
    try:
        with (directory / _NAME).open("rb") as file:
            items = msgpack.Unpacker(file, read_size=1 << 20)
            *found, count = items.unpack()
            if found != [stamp, _LAYOUT]:
                return None
            outline, *arrays = chunks = [items.unpack() for _ in range(count)]
            checksum = 0
            for chunk in chunks:
                checksum = zlib.crc32(chunk, checksum)
            if checksum != items.unpack():
                return None
    except (OSError, ValueError, TypeError, msgpack.UnpackException):
        return None

    def restore(value: dict[Any, Any]) -> Any:
        if isinstance(value.get("shape"), list):
            return np.frombuffer(arrays[value["$array"]], value["type"]).reshape(value["shape"])
        return _PARTS[value["$part"]](*value["fields"]) if isinstance(value.get("fields"), list) else value

    model: RankingModel = msgpack.unpackb(outline, object_hook=restore, strict_map_key=False)
    return model
