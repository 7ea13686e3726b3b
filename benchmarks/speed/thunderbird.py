"""The add-on in real Thunderbird. The newest messages wait in the Inbox."""

import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.speed.conversations import add_conversations, time_conversations
from benchmarks.speed.timing import report, say, seconds
from mailmind.bundle import EXTENSION
from mailmind.demo.profile import add_preferences
from tests.support.screen import Screen
from tests.support.thunderbird import Thunderbird
from tests.support.traffic import has_settled, spy_on, taught
from tests.support.user import User
from tests.support.waiting import wait_for

_INBOX, _ASKED, _EARLY_SECONDS = 5000, 40, 30
WATCH_PAUSES = """win.pauses = [];
    let last = win.performance.now();
    win.setInterval(() => { win.pauses.push(win.performance.now() - last); last = win.performance.now(); }, 10);"""
# The refit after the reading feeds nothing.
_WATCH_READING = """messenger.runtime.connect().onMessage.addListener(({phase}) => {
        if (phase == "settling") document.body.dataset.read ??= Date.now();
    });"""
_FIRST_FOLDERS = """const inbox = (await messenger.folders.query({name: "Inbox"}))[0].id;
    const query = {folderId: inbox, toDate: new window.Date(args[1] * 1000)};
    const {messages} = await messenger.messages.query(Object.assign(new window.Object(), query));
    const first = {};
    for (const header of messages.filter(header => args[0].includes(header.headerMessageId))) {
        const request = Object.assign(new window.Object(), {command: "suggest", details: new window.Object()});
        request.details.headers = window.Array.of(header);
        first[header.headerMessageId] = (await messenger.runtime.sendMessage(request)).result.folders[0]?.path;
    }
    return first;"""
_WATCH_POPUP = """for (const name of ["keydown", "popupshown"])
    win.addEventListener(name, () => (win[name] = Date.now()), true);"""
_WATCH_MOVES = """MailServices.mfn.addListener(
    {msgsMoveCopyCompleted() { win.moved = Date.now(); }}, MailServices.mfn.msgsMoveCopyCompleted);"""
_ROWS_SHOWN = """return window.performance.timeOrigin + window.performance.getEntriesByName("rows")[0].startTime;"""


_SEARCH = """const {Search} = await import(process.argv[1]), names = ["Müller", "Akte", "Clients", "Björk", "Project"];
const paths = Array.from({length: 10000}, (_, n) => `${names[n % 5]} ${n % 97}/${names[n % 3]} ${n}`);
let search;
console.log(...["m", "mu", "mue", "muel", "4", "47", "471", "a 1", "x"].map(typed => {
    const began = performance.now();
    (search ??= new Search(paths, path => path)).find(typed);
    return (performance.now() - began) / 1000;
}));"""


def time_search():
    command = ["node", "--input-type=module", "--eval", _SEARCH, (EXTENSION / "common/search.js").as_uri()]
    first, *others = map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())
    report("10,000 folders in Node.js, the first key", [first])
    report("10,000 folders in Node.js, each further key", others)


def time_thunderbird(filed, scratch):
    waiting = min(_INBOX, len(filed) // 4)
    mailbox = defaultdict(list)
    for number, one in enumerate(filed):
        mailbox[one.folder if number < len(filed) - waiting else "Inbox"].append(one.raw)
    asked = list(filed[len(filed) - waiting :][:_ASKED])
    conversations = add_conversations(mailbox, [one.message.date for one in filed[-waiting:]])
    with Screen() as screen:
        thunderbird = Thunderbird(scratch / "home", screen, mailbox, "me@home.example")
        mailbox.clear()
        # Five minutes after its start, Thunderbird stops for half a second to apply every folder's retention policy.
        add_preferences(thunderbird.profile, {"mail.purge.timer_interval": 600})
        user = User(thunderbird)
        user.install_in_used_profile()
        shutil.copytree(thunderbird.home, scratch / "unused", symlinks=True)
        with thunderbird:
            rate = _learn(user, len(filed), asked)
            _time_picker(user, asked)
            _time_review(user, waiting + conversations.in_inbox)
            for page, selector in (("people", ".person"), ("folders", ".folder-row"), ("overview", "#summary")):
                _time_page(user, page, selector)
        requests = spy_on(thunderbird)
        with thunderbird:
            opening = seconds(user.open_picker, "Inbox", asked[0].message.message_id)
            say("Thunderbird, restart to first rows", f"{opening:.1f} s")
            user.close_picker()
            wait_for(lambda: has_settled(requests), 600)
            listed, read = (len(taught(requests, provisional)) for provisional in (True, False))
            say("Thunderbird, restart", f"{listed} messages listed, {read} read")
            _time_filing(user, asked)
            time_conversations(user, conversations)

        shutil.rmtree(thunderbird.home)
        (scratch / "unused").rename(thunderbird.home)
        thunderbird.replace_host(f'exec "{sys.executable}" "{Path(__file__).with_name("idle_host.py")}"')
        with thunderbird:
            idle_rate = _learn(user, len(filed), [])
        say("Thunderbird, learning", f"{rate:.0f} messages a second, {rate / idle_rate:.0%} of a do-nothing host's")


def _learn(user, count, asked):
    """Returns the messages learned in a second."""
    thunderbird = user.thunderbird
    user.turn_on()
    began = time.time()
    user.wait_to_see("Welcome")
    thunderbird.chrome(WATCH_PAUSES)
    thunderbird.page("tab", _WATCH_READING)

    def finished():
        time.sleep(1)
        # Someone is there. After five minutes with no input, Thunderbird stops to compact its memory.
        user.screen.press("shift")
        return thunderbird.page("tab", "return document.body.dataset.read;")

    def right():
        ids = [one.message.message_id for one in asked]
        first = thunderbird.page("tab", _FIRST_FOLDERS, ids, asked[-1].message.date + 1)
        return sum(first.get(one.message.message_id) == one.folder for one in asked)

    wait_for(lambda: finished() or time.time() > began + _EARLY_SECONDS, 3600)
    early = asked and right()
    rate = count / (int(wait_for(finished, 3600)) / 1000 - began)
    say_pauses(thunderbird, "learning" if asked else "feeding the do-nothing host")
    wait_for(lambda: not user.sees("tab", "#progress"), 600)
    if asked:
        say(
            f"Thunderbird, right of {len(asked)}",
            f"{early} by {_EARLY_SECONDS} s after installation, {right()} in the end",
        )
    return rate


def say_pauses(thunderbird, doing):
    """Those since the last call."""
    pauses = thunderbird.chrome("return win.pauses.splice(0);")
    over = sum(pause > 150 for pause in pauses)
    say(f"Thunderbird, pauses while {doing}", f"{over} over 150 ms, the longest {max(pauses):.0f} ms")


def _time_picker(user, asked):
    thunderbird, times = user.thunderbird, []
    thunderbird.chrome(_WATCH_POPUP)
    for one in asked:
        thunderbird.show("Inbox", one.message.message_id)
        user.screen.press("alt+shift+s")
        # Looking sooner would slow it down.
        time.sleep(0.5)
        user.wait_for_picker()
        pressed, shown = thunderbird.chrome("return [win.keydown, win.popupshown];")
        times.append((max(shown, thunderbird.page("popup", _ROWS_SHOWN)) - pressed) / 1000)
        user.close_picker()
    report("Thunderbird, shortcut to rows", times)


def _time_filing(user, asked):
    thunderbird, times = user.thunderbird, []
    thunderbird.chrome(_WATCH_POPUP + _WATCH_MOVES)
    # After a move, Thunderbird selects the next row, and a collapsed thread there shows no message.
    thunderbird.chrome("tabmail.currentAbout3Pane.commandController.doCommand('cmd_expandAllThreads');")
    for one in asked[:20]:
        thunderbird.show("Inbox", one.message.message_id)
        user.pick()
        if not user.preselected():
            user.screen.press("Down")
        user.close_picker("Return")
        times.append(wait_for(lambda: thunderbird.chrome("return win.moved > win.keydown && win.moved - win.keydown;")))
    report("Thunderbird, Enter to moved", [milliseconds / 1000 for milliseconds in times])


def _time_review(user, count):
    began = _time_page(user, "review", ".message")
    user.thunderbird.chrome("win.pauses.length = 0;")
    wait_for(lambda: time.sleep(0.5) or user.sees("tab", "#count").startswith(f"Messages: {count:,}."), 600)
    say(f"Thunderbird, all {count:,} of review", f"{time.perf_counter() - began:.1f} s")
    say_pauses(user.thunderbird, "the review page loads")


def _time_page(user, page, selector):
    user.open_dashboard("rules")
    began = time.perf_counter()
    user.click("tab", f"nav a[href='{page}.html']")
    wait_for(lambda: user.sees("tab", selector))
    report(f"Thunderbird, first rows of {page}", [time.perf_counter() - began])
    return began
