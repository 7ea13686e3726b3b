"""Invented mail between Robin Holt and others."""

from mailmind.mail.message import parse_message
from tests.support.mail import ME, compose

ROBIN = f"Robin Holt <{ME}>"


def exchange(mailbox, who, theirs, mine, times=2, folder="Inbox"):
    """Returns the person as they are guessed afterwards."""
    mailbox.file(folder, *(compose(who, f"Note {n}", theirs) for n in range(times) if theirs))
    mailbox.file("Sent", *(compose(ROBIN, f"Re: Note {n}", mine, who) for n in range(times) if mine))
    return mailbox.assistant.people.describe(parse_message(compose(who)).sender)


def office():
    """Inbox and Sent of someone with a manager, Mara, two who report to them, Ned and Ola, and a busy peer, Pip."""
    mara, ned, ola, pip, quin = (f"{name}@home.example" for name in ("mara", "ned", "ola", "pip", "quin"))
    report = "The figures for the north are in. We are behind on two sites, and I propose to move the survey to May."
    inbox = [compose(mara, f"Plan {n}", "Figures by Friday.", f"{ME}, {pip}, {quin}") for n in range(4)]
    inbox += [compose(pip, f"Re: Desk {n}", report) for n in range(12)]
    inbox += [compose(who, f"Survey {n}", report) for who in (ned, ola) for n in range(4)]
    sent = [compose(ROBIN, f"Week {n}", report, mara) for n in range(4)]
    sent += [compose(ROBIN, f"Desk {n}", "The budget is attached.", pip) for n in range(9)]
    sent += [compose(ROBIN, f"Fwd: Site {n}", "Please handle.", who) for who in (ned, ola) for n in range(2)]
    sent += [compose(ROBIN, f"Rota {n}", "The rota.", f"{ned}, {ola}, {quin}") for n in range(3)]
    return {"Inbox": inbox, "Sent": sent}
