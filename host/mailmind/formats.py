"""The version of all that MailMind stores: the database, what the user typed, and exports."""

from typing import Annotated, Literal

from pydantic import AfterValidator

FORMAT: Literal[2] = 2

Format = Annotated[Literal[1, 2], AfterValidator(lambda _: FORMAT)]
"""A JSON file of format 1 only lacks fields, which have defaults. It is written back as format 2."""
