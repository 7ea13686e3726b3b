"""What a folder's name alone says about it."""

import re
from functools import cache
from typing import Literal, get_args

from mailmind.languages import names, plain_name

Special = Literal["inbox", "sent", "archive", "drafts", "view", "junk", "trash"]
"""`drafts` stands for templates and the outbox too, and `view` for all that repeats other folders or holds no mail."""

# Programs number a name that is taken, as in Trash-1, and people add the year, as in Sent 2019.
_COUNTER = re.compile(r" ?\(?(?<!\d)\d{1,2}\)?$")
_YEAR = re.compile(r" ?(19|20)\d\d$")


def special_use(name: str) -> Special | None:
    plain, uses = plain_name(name), _uses_by_name()
    of_a_year = uses.get(_YEAR.sub("", plain))
    return uses.get(_COUNTER.sub("", plain)) or (of_a_year if of_a_year in ("sent", "archive") else None)


@cache
def _uses_by_name() -> dict[str, Special]:
    """Where languages disagree, the later use wins, which is the one that is read less."""
    return {name: use for use in get_args(Special) for name in names("folder_names", use)}
