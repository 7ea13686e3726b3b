"""mailmind people, confirm, join and classes"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

import typer

from mailmind.assistant import asking
from mailmind.assistant.everyone import describe_everyone
from mailmind.assistant.relationships import Person
from mailmind.cli.options import AsJson, InThunderbird, open_assistant
from mailmind.cli.output import percent, say, say_json, say_table, warn

_CANDIDATES, _QUESTIONS = 10, 30


def people(
    search: Annotated[str, typer.Argument(help="Part of a name or an address.", show_default=False)] = "",
    limit: Annotated[int | None, typer.Option(min=1, help="Show only this many.")] = None,
    ask: Annotated[bool, typer.Option("--ask", help="Put first those whose confirmation would teach most.")] = False,
    candidates: Annotated[
        str | None, typer.Option(metavar="CLASS", help="Rank your colleagues as Manager or as Employee.")
    ] = None,
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Show what each correspondent is to you, the most important first.

    Example: mailmind people --limit 20
    """
    if candidates is not None and (search or ask):
        raise typer.BadParameter("--candidates ranks all your colleagues. Leave out SEARCH and --ask")
    with open_assistant(thunderbird) as assistant:
        if candidates is not None:
            role = assistant.people.classes.find(candidates)
            _show_candidates(asking.candidates(assistant.people, role, limit or _CANDIDATES), as_json)
            return
        tallies = assistant.people.tallies(search)
        if not tallies:
            warn("Nobody matches." if search else "Nobody is known yet. Run `mailmind train PATH --me ADDRESS` first.")
        if ask:
            _show(asking.most_telling(assistant.people, tallies, (), limit or _QUESTIONS), as_json)
        else:
            _show(describe_everyone(assistant, [tally.address for tally in tallies[:limit]]), as_json)


def confirm(
    who: Annotated[str, typer.Argument(metavar="ADDRESS", help="A correspondent, or with --folder a folder's path.")],
    label: Annotated[str, typer.Argument(metavar="CLASS", help="What they are to you, or `none` to guess again.")],
    folder: Annotated[bool, typer.Option("--folder", help="Say it of everyone whose mail is filed there.")] = False,
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Say what someone is to you. It holds for good, and reaches those who are like them.

    Example: mailmind confirm ann@example.org Sister
    """
    with open_assistant(thunderbird, to_change=True) as assistant:
        id_ = None if label.lower() == "none" else assistant.people.classes.find(label)
        if not folder:
            assistant.people.confirm(_address(who), id_)
            _show([assistant.people.describe(who)], as_json)
            return
        keys = [f.key for f in assistant.folders.suggestible() if who in (f.key, f.path)]
        if not keys:
            raise typer.BadParameter(f"no folder has the path {who}. Paths use /, as in Clients/North")
        rules = {key: its for key, its in assistant.settings.value.folder_classes.items() if key not in keys}
        rules |= dict.fromkeys(keys, id_) if id_ else {}
        assistant.settings.change(lambda settings: replace(settings, folder_classes=rules))
        if not thunderbird:
            assistant.folders.note_marks()
    if as_json:
        say_json({"folder": who, "label": id_ and label})
    else:
        say(f"Senders in {who}: {label if id_ else 'guessed'}")


def join(
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="The person's main address.")],
    others: Annotated[list[str] | None, typer.Argument(metavar="OTHER...", help="Their other addresses.")] = None,
    separate: Annotated[bool, typer.Option("--separate", help="Make each address a person again.")] = False,
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Join several addresses into one person.

    Example: mailmind join ann@example.org ann@work.example
    """
    if bool(others) == separate:
        raise typer.BadParameter("give either the person's other addresses or --separate")
    main, *rest = map(_address, [address, *(others or ())])
    with open_assistant(thunderbird, to_change=True) as assistant:
        for other in rest:
            assistant.people.join(main, other)
        if separate:
            assistant.people.separate(main)
        _show([assistant.people.describe(main)], as_json)


def classes(
    add: Annotated[str | None, typer.Option(metavar="NAME", help="Add a class.")] = None,
    implies: Annotated[str | None, typer.Option(metavar="CLASS", help="The broader class of the one added.")] = None,
    rename: Annotated[tuple[str, str] | None, typer.Option(metavar="CLASS NAME", help="Rename a class.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="CLASS", help="Remove a class.")] = None,
    tag: Annotated[str | None, typer.Option(metavar="CLASS", help="Switch a class's tag on.")] = None,
    no_tag: Annotated[str | None, typer.Option(metavar="CLASS", help="Switch a class's tag off.")] = None,
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Show or change the classes of relationship. No other class needs training again.

    Example: mailmind classes --add Landlord --implies Business
    """
    with open_assistant(thunderbird, to_change=bool(add or rename or remove or tag or no_tag)) as assistant:
        old, new = rename or (None, "")
        assistant.people.change_classes(add, implies, old, new, remove)
        for name, is_on in ((tag, True), (no_tag, False)):
            if name:
                assistant.people.switch_tag(assistant.people.classes.find(name), is_on)
        for described in assistant.people.described_classes():
            if as_json:
                say_json(described)
            else:
                say("  " * len(described.implies) + described.name + ("" if described.is_tagged else " (no tag)"))


def _address(address: str) -> str:
    if "@" not in address.strip("@") or " " in address.strip():
        raise typer.BadParameter(f"{address} is no address. `mailmind people` lists them")
    return address


def _show_candidates(found: list[asking.Candidate], as_json: bool) -> None:
    if not found:
        warn("No colleague fits. MailMind needs your sent mail, and your address at work.")
    if as_json:
        for candidate in found:
            say_json(candidate)
    else:
        say_table(((one.address, one.name[:30], "; ".join(one.evidence)) for one in found), indent="")


def _show(found: Iterable[Person], as_json: bool) -> None:
    if as_json:
        for person in found:
            say_json(vars(person))
        return
    rows = (
        (
            person.address,
            person.name[:30],
            person.label,
            "confirmed" if person.confirmed else percent(person.probability),
            f"tag: {person.tag}" if person.tag else "no tag",
            "; ".join(person.evidence),
        )
        for person in found
    )
    say_table(rows, indent="")
