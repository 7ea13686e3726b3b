"""Looks through the filed mail for messages that stray from their kind, and for folders that are probably one."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import scipy  # it loads its parts when they are first used, which most runs never do

from mailmind.arrays import Floats, Ints
from mailmind.filing.folder import Folder
from mailmind.languages import plain_name
from mailmind.ranking.history import History

# A message strays if at least this many of its sender's or its subject's others, and this share, are in one folder.
_HABIT, _HABIT_SHARE = 5, 0.8
_FEWEST_IN_A_TWIN = 3
_SAME_SENDERS, _SAME_SUBJECTS = 0.8, 0.7
# Folders of nearly the same name need less in common.
_SIMILAR_NAME, _SOME_SENDERS = 0.8, 0.3


def strays(history: History) -> Ints:
    """The rows of messages that lie apart from the rest of their kind, oldest first."""
    rows = history.timeline.rows
    labels, is_stray = history.labels[rows], np.zeros(len(rows), bool)
    for column in (history.senders[rows], history.topics[rows]) if len(rows) else ():
        kinds, counts = _counts_by_folder(column, labels)
        most, total = counts.max(axis=0).toarray()[kinds], counts.sum(axis=0)[kinds]
        here = counts[labels, kinds]
        is_stray |= (here < most) & (most >= _HABIT) & (most >= _HABIT_SHARE * (total - 1)) & (column != 0)
    return rows[is_stray]


def twins(history: History, folders: Mapping[int, Folder]) -> list[tuple[int, int]]:
    """Pairs of folder ids, the smaller folder first."""
    rows = history.timeline.rows
    if not len(rows):
        return []
    labels, sizes = history.labels[rows], history.timeline.label_sizes
    by_senders, by_subjects = (_likeness(column[rows], labels) for column in (history.senders, history.topics))
    pairs = []
    for one, other in np.argwhere(np.triu(by_senders, 1) >= _SOME_SENDERS).tolist():
        if one in folders and other in folders and min(sizes[one], sizes[other]) >= _FEWEST_IN_A_TWIN:
            has_same_mail = by_senders[one, other] >= _SAME_SENDERS and by_subjects[one, other] >= _SAME_SUBJECTS
            if _may_be_one(folders[one].path, folders[other].path, has_same_mail):
                pairs.append((one, other) if sizes[one] < sizes[other] else (other, one))
    return pairs


def _may_be_one(path: str, other: str, has_same_mail: bool) -> bool:
    (parent, _, name), (other_parent, _, other_name) = (plain_name(its).rpartition("/") for its in (path, other))
    # Years and case numbers keep folders apart on purpose, and so does being a subfolder.
    if re.findall(r"\d+", path) != re.findall(r"\d+", other) or f"{other}/".startswith(f"{path}/"):
        return False
    if f"{path}/".startswith(f"{other}/"):
        return False
    # Each client's Invoices has the same name, and the same accountant may write to all.
    are_cousins = bool(parent and other_parent) and parent != other_parent
    return not are_cousins and (has_same_mail or SequenceMatcher(None, name, other_name).ratio() >= _SIMILAR_NAME)


def _counts_by_folder(column: Ints, labels: Ints) -> tuple[Ints, Any]:
    """Each message's number among the column's values, and a table with a row for each folder and a column for each."""
    _, kinds = np.unique(column, return_inverse=True)
    return kinds, scipy.sparse.csr_array(((column != 0).astype(float), (labels, kinds)))


def _likeness(column: Ints, labels: Ints) -> Floats:
    """The cosine of each pair of folders. The root keeps one busy sender from deciding it."""
    counts = _counts_by_folder(column, labels)[1].sqrt()
    products = (counts @ counts.T).toarray()
    lengths = np.sqrt(products.diagonal()).clip(1)
    cosines: Floats = products / np.outer(lengths, lengths)
    return cosines
