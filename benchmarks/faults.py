"""The long versions of the tests of faults, and how soon new mail is tagged.

usage: python -m benchmarks.faults [living|typing|kills|mutations|tagging]...
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.support import typist
from tests.support.dovecot import Dovecot
from tests.support.faults import learn_despite_kills, survive_mutations
from tests.support.living import LivingMailbox
from tests.support.mail import ME, acquaintances, compose, message_id, now
from tests.support.programs import PROGRAMS, as_user, mailmind
from tests.support.screen import Screen
from tests.support.thunderbird import IMAP, Thunderbird
from tests.support.user import User
from tests.support.waiting import wait_for


def living(scratch):
    with Screen() as screen, Dovecot() as dovecot:
        mailbox = LivingMailbox(scratch / "living", screen, dovecot, seed=2)
        mailbox.run(2000)
    done = f"{mailbox.questions} questions and {dict(mailbox.done)}"
    return f"the store equals a fresh one and no excluded mail was read, after {done}"


def typing(scratch):
    """Each text five times at each pause, idle and then with every core busy."""
    mailbox, lines = typist.mailbox(130), []
    with Screen() as screen:
        thunderbird = Thunderbird(scratch / "typing", screen, mailbox, ME)
        mailmind("install", env=as_user(thunderbird.home))
        with thunderbird:
            user = User(thunderbird)
            user.wait_to_see("Messages learned: 133.")
            fast = typist.Typist(user, mailbox["Inbox"])
            fast.give_family_a_number_key()
            for cores, pause in itertools.product((0, os.cpu_count()), (0, 50, 100, 200)):
                with busy(cores):
                    trials = [fast.trial(text, pause) for text in ("anna", "jak", "2025-031") * 5]
                gap, missed = median(trial.gap_ms for trial in trials), sum(bool(trial.missed) for trial in trials)
                harms = [sorted(trial.harm) for trial in trials if trial.harm]
                lines.append(f"{cores} busy, {pause} ms: gap {gap:.0f} ms, keys missed in {missed} of 15, harm {harms}")
            confirmed = sum(person["confirmed"] for person in user.ask("people")["people"])
    return "\n  ".join(["", *lines, f"people confirmed: {confirmed}"])


@contextmanager
def busy(cores):
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(cores)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()


def kills(_):
    learn_despite_kills(100, seed=1)
    return "100, and each result equals the undisturbed one"


def mutations(_):
    slowest = survive_mutations(100_000, seed=1, command=["prlimit", f"--as={1 << 30}", PROGRAMS / "mailmind-host"])
    return f"100,000 answered within 1 GiB of address space, the slowest in {slowest:.2f} s"


def tagging(scratch):
    with Screen() as screen, Dovecot() as dovecot:
        for path, raws in zip(("INBOX", "Sent"), acquaintances().values(), strict=True):
            dovecot.deliver(path, raws)
        thunderbird, times = Thunderbird(scratch / "tagging", screen, {}, ME), []
        thunderbird.add_imap(dovecot.port)
        mailmind("install", env=as_user(thunderbird.home))
        with thunderbird:
            user = User(thunderbird)
            for path in ("Sent", "Inbox"):
                thunderbird.sync(IMAP, path)
            user.wait_to_see("Messages learned: 23.")
            user.ask("settings", tagging=True)
            for _ in range(20):
                time.sleep(1)
                raw, began = compose("edna@post.example", Date=now()), time.monotonic()
                dovecot.deliver("INBOX", [raw])
                wait_for(lambda raw=raw: thunderbird.tags("Inbox", message_id(raw), IMAP))
                times.append(time.monotonic() - began)
    return f"from delivery to the tag, median {sorted(times)[10]:.2f} s and at most {max(times):.2f} s"


def main(*names):
    with tempfile.TemporaryDirectory() as directory:
        os.environ["MAILMIND_HOME"] = str(Path(directory, "data"))
        for run in (living, typing, kills, mutations, tagging):
            if not names or run.__name__ in names:
                print(f"{run.__name__}: {run(Path(directory))}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
