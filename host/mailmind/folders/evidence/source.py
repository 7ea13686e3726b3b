"""The kinds of evidence."""

from enum import StrEnum


class Source(StrEnum):
    CONVERSATION = "conversation"
    TOPIC = "topic"
    SENDER = "sender"
    AUDIENCE = "audience"
    CORRESPONDENT = "correspondent"
    ORGANIZATION = "organization"
    ADDRESS_WORDS = "address_words"
    SUBJECT_WORDS = "subject_words"
    BODY_WORDS = "body_words"
    OPENING = "opening"
    NUMBERS = "numbers"
    NEIGHBOURS = "neighbours"
    ACTIVITY = "activity"
    NOVELTY = "novelty"
    NAME = "name"
    NETWORK = "network"
    LINEAR = "linear"
    REFERENCE = "reference"
    RELATIVES = "relatives"


BAG_SOURCES = (Source.ADDRESS_WORDS, Source.SUBJECT_WORDS, Source.BODY_WORDS, Source.OPENING, Source.NUMBERS)
"""One for each of BAG_KINDS."""
