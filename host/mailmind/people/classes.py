"""The classes of relationship, and how they contain and answer each other."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.errors import Code, MailMindError
from mailmind.mail.words import fold
from mailmind.wording import text

GROUPS = ("Colleague", "Business", "Friend", "Family", "Automated")
"""The broad classes, which are all that an unconfirmed person is tagged with."""

MAX_CLASSES = 200
MAX_NAME = 60

_NARROWER = {
    "Colleague": "Employee Manager Employer",
    "Family": "Spouse Parent Child Sibling Grandparent Grandchild Uncle Aunt Cousin Nephew Niece "
    "Father-in-law Mother-in-law Brother-in-law Sister-in-law Son-in-law Daughter-in-law",
    "Spouse": "Husband Wife",
    "Parent": "Father Mother",
    "Child": "Son Daughter",
    "Sibling": "Brother Sister",
    "Grandparent": "Grandfather Grandmother",
    "Grandchild": "Grandson Granddaughter",
}
BUILT_IN: dict[str, str | None] = dict.fromkeys(GROUPS) | {
    narrow: broad for broad, names in _NARROWER.items() for narrow in names.split()
}
"""Each class, and the broader one that it implies."""

_PAIRS = (
    ("Manager Employer", "Employee"),
    ("Parent", "Child"),
    ("Grandparent", "Grandchild"),
    ("Uncle Aunt", "Nephew Niece"),
    ("Father-in-law Mother-in-law", "Son-in-law Daughter-in-law"),
    ("Brother-in-law Sister-in-law", "Brother-in-law Sister-in-law"),
    *((name, name) for name in (*GROUPS, "Spouse", "Sibling", "Cousin")),
)
_ANSWERS = {name: b.split() for pair in _PAIRS for a, b in (pair, pair[::-1]) for name in a.split()}
# Mother counts 1, Parent a half and Family a quarter.
_STEP = 0.5


@dataclass(frozen=True)
class Described:
    id: str
    name: str
    implies: list[str]


@dataclass(frozen=True)
class Classes:
    """The user's changes to the built-in classes. A class keeps its first name as its id."""

    added: dict[str, str | None] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    names: dict[str, str] = field(default_factory=dict)

    @cached_property
    def ids(self) -> list[str]:
        return [id_ for id_ in BUILT_IN | self.added if id_ not in self.removed]

    @cached_property
    def columns(self) -> dict[str, int]:
        """Where each class stands in an array that is by class."""
        return {id_: column for column, id_ in enumerate(self.ids)}

    @cached_property
    def is_within(self) -> Flags:
        """Whether the class of each row is, or implies, the class of each column."""
        return self.implies > 0

    def within(self, id_: str) -> Flags:
        """By class: whether it is this one, or implies it."""
        return self.is_within[:, self.columns[id_]] if id_ in self.columns else np.zeros(len(self.ids), bool)

    @cached_property
    def are_free(self) -> Flags:
        """By class. One of the user's own that belongs to no group may be the answer in any."""
        return np.array([self.lineage(id_)[-1] in self.added for id_ in self.ids])

    def lineage(self, id_: str) -> list[str]:
        """The class and those that it implies, narrowest first. Removed ones are passed over."""
        return self._lineages.get(id_, [])

    @cached_property
    def _lineages(self) -> dict[str, list[str]]:
        return {id_: self._climb(id_) for id_ in BUILT_IN | self.added}

    def _climb(self, id_: str) -> list[str]:
        line: list[str] = []
        step: str | None = id_
        while step and step not in line:
            line.append(step)
            step = self.added.get(step, BUILT_IN.get(step))
        return [step for step in line if step in self.ids]

    def answers(self, id_: str) -> list[str]:
        """What the other person may be: for Mother, a Child."""
        found = next((_ANSWERS[step] for step in self.lineage(id_) if step in _ANSWERS), [])
        return [answer for answer in found if answer in self.columns]

    @cached_property
    def implies(self) -> Floats:
        """How much the class of each row counts for the class of each column."""
        shares = np.zeros((len(self.ids), len(self.ids)))
        for row, id_ in enumerate(self.ids):
            for steps, broader in enumerate(self.lineage(id_)):
                shares[row, self.ids.index(broader)] = _STEP**steps
        return shares

    def name(self, id_: str) -> str:
        return self.names.get(id_) or (text(f"class_{id_.replace('-', '_')}") if id_ in BUILT_IN else id_)

    def in_words(self, id_: str) -> str:
        """Someone is "Your mother", but not "Your business". A name that the user chose stays as it is."""
        is_role = id_ in BUILT_IN and id_ not in GROUPS and id_ not in self.names
        return text(f"your_{id_.replace('-', '_')}") if is_role else self.name(id_)

    def described(self) -> list[Described]:
        """Each class before those that imply it."""
        ordered = sorted(self.ids, key=lambda id_: [self.ids.index(step) for step in self.lineage(id_)[::-1]])
        return [Described(id_, self.name(id_), [self.name(step) for step in self.lineage(id_)[1:]]) for id_ in ordered]

    def find(self, name: str) -> str:
        """The id of the class that is called so, in any letter case."""
        if found := self._called(name):
            return found
        raise MailMindError(Code.BAD_CLASS, text("errorNoClass", name[:MAX_NAME]))

    def adding(self, name: str, broader: str | None) -> "Classes":
        name = self._vacant(name)
        if len(self.ids) >= MAX_CLASSES:
            raise MailMindError(Code.BAD_CLASS, text("errorTooManyClasses", MAX_CLASSES))
        if back := next((id_ for id_ in self.removed if fold(self.name(id_)) == fold(name)), None):
            return replace(self, removed=tuple(id_ for id_ in self.removed if id_ != back))
        id_ = name
        # A renamed class may have left its id behind.
        while id_ in BUILT_IN | self.added:
            id_ += "+"
        return replace(self, added=self.added | {id_: broader}, names=self.names | {id_: name})

    def renaming(self, id_: str, name: str) -> "Classes":
        return replace(self, names=self.names | {id_: self.removing(id_)._vacant(name)})

    def removing(self, id_: str) -> "Classes":
        """What was confirmed and learned for it is kept, and adding it again brings that back."""
        if self.ids == [id_]:
            raise MailMindError(Code.BAD_CLASS, text("errorLastClass"))
        return replace(self, removed=(*self.removed, id_))

    def check(self) -> None:
        """For classes that come from a file, and so were not added one by one."""
        if len(self.ids) > MAX_CLASSES or len(self.added) > 10 * MAX_CLASSES:
            raise MailMindError(Code.BAD_CLASS, text("errorTooManyClasses", MAX_CLASSES))
        for id_ in self.ids:
            if id_ in self.names or id_ in self.added:
                _checked(self.name(id_))

    def _called(self, name: str) -> str | None:
        wanted = fold(name.strip())
        by_name = (id_ for id_ in self.ids if fold(self.name(id_)) == wanted)
        return next(by_name, None) or next((i for i in self.ids if fold(i) == wanted and i not in self.names), None)

    def _vacant(self, name: str) -> str:
        if self._called(name):
            raise MailMindError(Code.BAD_CLASS, text("errorClassExists", name.strip()))
        return _checked(name)


def _checked(name: str) -> str:
    name = name.strip()
    # Spreadsheets take other beginnings for formulas, and the labels file parts classes by these marks.
    if not (name[:1].isalnum() and name.isprintable() and len(name) <= MAX_NAME) or set(name) & set(",;|/"):
        raise MailMindError(Code.BAD_CLASS, text("errorClassName", MAX_NAME))
    return name
