"""Describes a long list of people in several processes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from mailmind.assistant import Assistant, typed_files
from mailmind.assistant.relationships import Person, Relationships
from mailmind.processes import in_processes
from mailmind.store.database import Database
from mailmind.store.exchanges import Exchanges

# Starting a process takes about as long as describing half as many people.
_WORTH_A_PROCESS = 3000
_MOST_PROCESSES = 4


def describe_everyone(assistant: Assistant, addresses: Sequence[str]) -> Iterator[Person]:
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(addresses) // _WORTH_A_PROCESS)
    if count < 2 or not assistant.directory:
        return assistant.people.describe_each(addresses)
    # The list is dealt out like cards, because those at its top have most mail.
    jobs = [(assistant.directory, addresses[first::count]) for first in range(count)]
    described = list(in_processes(_describe, jobs, count))
    return (described[place % count][place // count] for place in range(len(addresses)))


def _describe(job: tuple[Path, Sequence[str]]) -> list[Person]:
    directory, addresses = job
    settings, choices, own_words, _ = typed_files(directory)
    with closing(Database(directory, to_change=False)) as database:
        return list(Relationships(Exchanges(database), settings, choices, own_words).describe_each(addresses))
