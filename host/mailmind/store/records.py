"""From raw mail to the msgpack record that is stored for it, and back to features."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msgpack
import numpy as np

from mailmind.mail.features import Features, Terms, extract_features
from mailmind.mail.message import Message, parse_message

_TERM = np.dtype("<u4")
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


class Record(NamedTuple):
    key: str
    provisional: bool
    packed: bytes


class Reading(NamedTuple):
    records: list[Record]
    unreadable: int
    """Messages skipped, or read without their body."""


def read_mails(mails: Sequence[Mail]) -> Reading:
    """Most of the work of learning. It touches no store, so any process may do it."""
    records, unreadable = [], 0
    for start in range(0, len(mails), _FEATURE_BATCH):
        read, messages = [], []
        for mail in mails[start : start + _FEATURE_BATCH]:
            try:
                messages.append(with_credible_date(parse_message(mail.raw)))
            except Exception:  # noqa: BLE001 - whatever one message sets off, the others are still learned
                unreadable += 1
            else:
                read.append(mail)
        unreadable += sum(message.body_unreadable for message in messages)
        for mail, features in zip(read, extract_features(messages), strict=True):
            records.append(Record(mail.key, mail.provisional, _pack_record(features)))
    return Reading(records, unreadable)


def _pack_record(features: Features) -> bytes:
    date, sender, recipients, terms, name, addressees, repeats, cues, mentions = features
    packed: bytes = msgpack.packb(
        (date, sender, recipients, _bytes(terms), name, addressees, repeats, _bytes(cues), mentions)
    )
    return packed


def _bytes(terms: Terms) -> bytes:
    return terms.astype(_TERM, copy=False).tobytes()


def unpack_record(packed: bytes) -> Features:
    try:
        date, sender, recipients, terms, name, addressees, repeats, cues, mentions = msgpack.unpackb(
            packed, use_list=False
        )
        terms, cues = np.frombuffer(terms, _TERM), np.frombuffer(cues, _TERM)
    except (ValueError, TypeError) as error:
        raise DamagedRecord from error
    return Features(date, sender, recipients, terms, name, addressees, repeats, cues, mentions)


def with_credible_date(message: Message) -> Message:
    """Mail dated in the future would pass for the most recent for years."""
    return message if (message.date or 0) < time.time() + _CLOCK_SLACK else replace(message, date=None)
