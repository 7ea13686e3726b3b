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
from mailmind.mail.terms import Terms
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
    tags: tuple[str, ...] | None = None
    """The keys of all that it has, if they are known."""


class Record(NamedTuple):
    key: int
    """The number of the message's key."""
    provisional: bool
    packed: bytes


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
        Record(key_number(mail.key), mail.provisional, _pack_record(features, packer))
        for (mail, _), features in zip(parsed, found, strict=True)
    ]


def features_of(message: Message) -> Features:
    return features_of_each([message])[0]


def features_of_each(messages: Sequence[Message]) -> list[Features]:
    """Mail dated in the future loses its date, because it would pass for the most recent for years."""
    latest = time.time() + _CLOCK_SLACK
    credible = [message if (message.date or 0) < latest else message._replace(date=None) for message in messages]
    batches = (credible[start : start + _FEATURE_BATCH] for start in range(0, len(credible), _FEATURE_BATCH))
    return [features for batch in batches for features in extract_features(batch)]


class _Fields(NamedTuple):
    """The compressed half of a record. Their order is part of the store's format."""

    date: int | None
    sender: str
    recipients: tuple[str, ...]
    sender_name: str
    addressees: tuple[str, ...]
    repeats: bytes
    mentions: tuple[int, ...]
    term_count: int
    """The cues follow the terms."""
    top_bytes: bytes
    # Records of format 1 end here.
    reference: int = 0
    delivery: Delivery | None = None
    message_id: int = 0
    answers: tuple[int, ...] = ()


def _pack_record(features: Features, packer: msgpack.Packer) -> bytes:
    low_bytes, top_bytes = _split_terms(np.concatenate([features.terms, features.cues], dtype=_TERM))
    fields = _Fields(
        features.date,
        features.sender,
        features.recipients,
        features.sender_name,
        features.addressees,
        features.repeats,
        features.mentions,
        len(features.terms),
        top_bytes,
        features.reference,
        features.delivery,
        features.message_id,
        features.answers,
    )
    packed: bytes = packer.pack((low_bytes, _compress(packer.pack(fields))))
    return packed


def _split_terms(terms: Terms) -> tuple[bytes, bytes]:
    """The three low bytes of the gap before each term, which are random, and its top byte, which compresses well."""
    gaps = terms.copy()
    gaps[1:] -= terms[:-1]
    byte_by_byte = gaps.view(np.uint8).reshape(len(gaps), _TERM.itemsize).T.tobytes()
    first_top_byte = len(byte_by_byte) - len(gaps)
    return byte_by_byte[:first_top_byte], byte_by_byte[first_top_byte:]


def _join_terms(low_bytes: bytes, top_bytes: bytes) -> Terms:
    gap_by_gap = np.frombuffer(low_bytes + top_bytes, np.uint8).reshape(_TERM.itemsize, -1).T.tobytes()
    return np.add.accumulate(np.frombuffer(gap_by_gap, _TERM), dtype=np.uint32)


def _compress(data: bytes) -> bytes:
    # With so little to compress, setting up is most of the cost. zlib takes three times as long, to save 18 bytes.
    compressor = zlib_ng.compressobj(1, zlib_ng.DEFLATED, _RAW_DEFLATE, 4)
    return compressor.compress(data) + compressor.flush()


def unpack_record(packed: bytes) -> Features:
    try:
        low_bytes, compressed = msgpack.unpackb(packed)
        fields = _Fields(*msgpack.unpackb(zlib_ng.decompress(compressed, -zlib_ng.MAX_WBITS, 1024), use_list=False))
        terms_and_cues = _join_terms(low_bytes, fields.top_bytes)
        delivery = fields.delivery and _as_delivery(*fields.delivery)
    except (ValueError, TypeError, zlib_ng.error) as error:  # type: ignore[misc]  # its stub calls it an instance
        raise DamagedRecord from error
    return Features(
        fields.date,
        fields.sender,
        fields.recipients,
        terms_and_cues[: fields.term_count],
        fields.sender_name,
        fields.addressees,
        fields.repeats,
        terms_and_cues[fields.term_count :],
        fields.mentions,
        fields.reference,
        delivery,
        fields.message_id,
        fields.answers,
    )


def _as_delivery(arrived: int | None, verdicts: Sequence[Verdict]) -> Delivery:
    """msgpack gives plain tuples."""
    return Delivery(arrived, tuple(map(Verdict._make, verdicts)))
