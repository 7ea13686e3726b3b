"""From raw mail to the msgpack record that is stored for it, and back to features."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import msgpack
import numpy as np
from zlib_ng import zlib_ng

from mailmind.mail.features import Features, extract_features
from mailmind.mail.headers import Verdict
from mailmind.mail.message import Delivery, Message, parse_message
from mailmind.store.sql import key_number

_TERM = np.dtype("<u4")
_RAW_DEFLATE = -10
# The word finder is fastest while a batch fits in the processor's cache.
_FEATURE_BATCH = 100
_CLOCK_SLACK = 2 * 86_400


class DamagedRecord(Exception):
    pass


class Mail(NamedTuple):
    key: str
    """Names the message in whichever folder it is."""
    raw: bytes
    provisional: bool = False
    """`raw` is a stand-in with only the addresses and the date."""


Record = tuple[int, bool, bytes]
"""The key's number, whether it is provisional, and the packed features. A named tuple is slow to pickle."""


class Reading(NamedTuple):
    records: list[Record]
    unreadable: int
    """Messages skipped, or read without their body."""


def read_mails(mails: Sequence[Mail]) -> Reading:
    """Most of the work of learning. It touches no store, so any process may do it."""
    parsed = []
    for mail in mails:
        # Whatever one message sets off, the others are still learned.
        with suppress(Exception):
            parsed.append((mail, parse_message(mail.raw)))
    return Reading(as_records(parsed), len(mails) - sum(not message.body_unreadable for _, message in parsed))


def as_records(parsed: Sequence[tuple[Mail, Message]]) -> list[Record]:
    # A stand-in may have come from anywhere.
    messages = [
        message._replace(delivery=Delivery(None, ())) if mail.provisional else message for mail, message in parsed
    ]
    packer, found = msgpack.Packer(), features_of_each(messages)
    return [
        (key_number(mail.key), mail.provisional, _pack_record(features, packer))
        for (mail, _), features in zip(parsed, found, strict=True)
    ]


def features_of_each(messages: Sequence[Message]) -> list[Features]:
    """Mail dated in the future loses its date, because it would pass for the most recent for years."""
    latest = time.time() + _CLOCK_SLACK
    credible = [message if (message.date or 0) < latest else message._replace(date=None) for message in messages]
    batches = (credible[start : start + _FEATURE_BATCH] for start in range(0, len(credible), _FEATURE_BATCH))
    return [features for batch in batches for features in extract_features(batch)]


def _pack_record(features: Features, packer: msgpack.Packer) -> bytes:
    """Terms are sorted, so the gaps between them have small top bytes, which compress well beside the addresses."""
    date, sender, recipients, terms, name, addressees, repeats, cues, mentions, reference, delivery = features
    gaps = np.concatenate([terms, cues], dtype=_TERM)
    gaps[1:] -= gaps[:-1]
    planes = gaps.view(np.uint8).reshape(-1, 4).T.tobytes()
    low = 3 * len(gaps)
    fields = (date, sender, recipients, name, addressees, repeats, mentions, len(terms), planes[low:])
    rest = packer.pack((*fields, reference, delivery))
    packed: bytes = packer.pack((planes[:low], _compress(rest)))
    return packed


def _compress(data: bytes) -> bytes:
    # With so little to compress, setting up is most of the cost. zlib takes three times as long, to save 18 bytes.
    compressor = zlib_ng.compressobj(1, zlib_ng.DEFLATED, _RAW_DEFLATE, 4)
    return compressor.compress(data) + compressor.flush()


def unpack_record(packed: bytes) -> Features:
    try:
        low, rest = msgpack.unpackb(packed)
        fields = msgpack.unpackb(zlib_ng.decompress(rest, -zlib_ng.MAX_WBITS, 1024), use_list=False)
        date, sender, recipients, name, addressees, repeats, mentions, count, top, *rest = fields
        # Records of format 1 end before these two.
        reference, delivery = rest or (0, None)
        delivery = delivery and Delivery(delivery[0], tuple(map(Verdict._make, delivery[1])))
        gaps = np.frombuffer(low + top, np.uint8).reshape(4, -1).T.tobytes()
        terms = np.add.accumulate(np.frombuffer(gaps, _TERM), dtype=np.uint32)
    except (ValueError, TypeError, zlib_ng.error) as error:  # type: ignore[misc]  # its stub calls it an instance
        raise DamagedRecord from error
    terms, cues = terms[:count], terms[count:]
    return Features(date, sender, recipients, terms, name, addressees, repeats, cues, mentions, reference, delivery)
