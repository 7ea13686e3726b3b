"""A message's features as a msgpack record."""

import msgpack
import numpy as np

from mailmind.mail.features import Features

_TERM = np.dtype("<u4")


def pack_record(features: Features) -> bytes:
    terms = features.terms.astype(_TERM, copy=False).tobytes()
    record: bytes = msgpack.packb((features.date, features.sender, features.recipients, terms))
    return record


def unpack_record(record: bytes) -> Features:
    date, sender, recipients, terms = msgpack.unpackb(record, use_list=False)
    return Features(date, sender, recipients, np.frombuffer(terms, _TERM))
