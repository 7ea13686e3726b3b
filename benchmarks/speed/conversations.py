"""Finding a conversation of twelve, which lies in the Inbox and in the two largest folders."""

import time
from email.utils import formatdate
from typing import NamedTuple

from benchmarks.speed.timing import report
from tests.support.mail import ME, compose, message_id
from tests.support.thunderbird import LOCAL
from tests.support.waiting import wait_for

_CONVERSATIONS, _LENGTH = 10, 12
_FOUND = """const found = window.performance.getEntriesByName("conversation").at(-1);
    return window.performance.timeOrigin + found.startTime;"""


class Conversations(NamedTuple):
    last_ids: list[str]
    sent: str
    archive: str
    in_inbox: int


def add_conversations(mailbox, dates):
    """Each is spread over all of these dates. In every other one, the subject changes half-way."""
    sent, archive = sorted(mailbox.keys() - {"Inbox"}, key=lambda path: -len(mailbox[path]))[:2]
    last_ids = []
    for number in range(_CONVERSATIONS):
        ids = []
        for place in range(_LENGTH):
            folder = (archive, sent, "Inbox")[place % 3]
            people = {"sender": f"client{number}@firm.example", "to": ME}
            people = {"sender": ME, "to": people["sender"]} if folder == sent else people
            subject = f"{'Berth' if number % 2 and place < _LENGTH // 2 else 'Mooring'} {number}"
            date = formatdate(dates[len(dates) * place // _LENGTH] + number)
            raw = compose(subject=f"Re: {subject}", Date=date, References=" ".join(f"<{id_}>" for id_ in ids), **people)
            mailbox[folder].append(raw)
            ids.append(message_id(raw))
        last_ids.append(ids[-1])
    return Conversations(last_ids, sent, archive, _CONVERSATIONS * _LENGTH // 3)


def time_conversations(user, conversations):
    """Thunderbird's window must be noting the time of each key as `keydown`."""
    thunderbird, times = user.thunderbird, []
    user.open_dashboard("rules")
    user.ask(
        "settings", roles={f"{LOCAL}://{conversations.sent}": "sent", f"{LOCAL}://{conversations.archive}": "archive"}
    )
    time.sleep(60)  # for the refit that follows
    for last_id in conversations.last_ids:
        thunderbird.show("Inbox", last_id)
        time.sleep(2)  # until the last one has been learned
        user.pick()
        user.wait_to_see(f"Take along {_LENGTH - 1} more", page="popup")
        user.screen.press(*["Down"] * (not user.preselected()), "ctrl+Return")
        time.sleep(3)  # looking sooner would slow it down
        wait_for(lambda: user.toolbar_button()[0].startswith(f"{_LENGTH} messages filed"))
        times.append((thunderbird.page("background", _FOUND) - thunderbird.chrome("return win.keydown;")) / 1000)
        user.wait_for_picker_to_close()
    report("Thunderbird, Ctrl+Enter to a conversation found", times[0::2])
    report("Thunderbird, the same where its subject changes", times[1::2])
