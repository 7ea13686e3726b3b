"""The command line, ifile and the port."""

import shutil
import subprocess
import time
from contextlib import suppress
from statistics import median

import psutil

from benchmarks.speed.timing import report, say, seconds
from tests.support.households import piled_up_inbox
from tests.support.programs import PROGRAMS, Host, as_messages, mailmind, mailmind_json

_LARGEST_REPLAY = 20_000
_PILED_UP = 20_000


def time_training(mailbox, folders, scratch, rounds):
    """MailMind and ifile take turns, because the machine's speed drifts."""
    ours, peaks, theirs = [], [], []
    for _ in range(rounds):
        shutil.rmtree(scratch / "data", ignore_errors=True)
        began = time.perf_counter()
        peaks.append(_train(mailbox))
        ours.append(time.perf_counter() - began)
        theirs.append(_train_ifile(folders, scratch))
    for name, times in (("mailmind train", ours), ("ifile learns", theirs)):
        say(name, f"median {median(times):.1f} s, from {min(times):.1f} to {max(times):.1f}")
    say("speed against ifile", f"{median(theirs) / median(ours):.2f}x")
    say("memory of mailmind train", f"{max(peaks) >> 20} MiB in all its processes")


def _train(mailbox):
    """Returns the most memory that it held."""
    peak, training = 0, psutil.Popen([PROGRAMS / "mailmind", "train", mailbox], stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(process.memory_info().rss for process in [training, *training.children()]))
        with suppress(psutil.TimeoutExpired):
            assert training.wait(0.2) == 0
            return peak


def _ifile(scratch):
    return ["ifile", "-h", "-v", "0", "-b", scratch / "ifile"]


def _train_ifile(folders, scratch):
    """Seconds, with one call for each folder. Splitting the mboxes into the files that ifile needs is not counted."""
    (scratch / "ifile").unlink(missing_ok=True)
    total = 0
    for number, folder in enumerate(folders):
        (scratch / "split").mkdir()
        names = [str(n) for n, raw in enumerate(folder.messages()) if (scratch / "split" / str(n)).write_bytes(raw)]
        if names:
            command = [*_ifile(scratch), "-i", f"f{number}", *names]
            total += seconds(subprocess.run, command, cwd=scratch / "split", check=True)
        shutil.rmtree(scratch / "split")
    return total


def time_command_line(mailbox, count, scratch):
    size = sum(file.stat().st_size for file in (scratch / "data/stores/command-line").iterdir())
    say("on disk", f"{size // count} bytes a message")
    say("mailmind train, nothing changed", f"{seconds(mailmind, 'train', mailbox):.1f} s")
    report("mailmind suggest", [seconds(mailmind, "suggest", scratch / "asked.eml") for _ in range(9)])
    query = [*_ifile(scratch), "-q", scratch / "asked.eml"]
    report("ifile answers", [seconds(subprocess.run, query, capture_output=True, check=True) for _ in range(9)])
    many = sorted((scratch / "many").iterdir())
    ours = seconds(mailmind, "suggest", "--json", *many)
    theirs = seconds(subprocess.run, [*_ifile(scratch), "-q", *many], capture_output=True, check=True)
    say(f"{len(many):,} messages", f"mailmind suggest {ours:.1f} s, ifile {theirs:.1f} s, {theirs / ours:.2f}x")
    say("mailmind people", f"{seconds(mailmind, 'people'):.1f} s")
    address = mailmind_json("people", "--limit", 1)[0]["address"]
    for name, *arguments in (
        ("explain", scratch / "asked.eml"),
        ("people --limit 20",),
        ("confirm", address, "Friend"),
        ("classes",),
        ("words show", "love"),
        ("words export", scratch / "words.csv"),
        ("words import", scratch / "words.csv"),
        ("export", scratch / "typed.json"),
        ("import", scratch / "typed.json"),
    ):
        report(f"mailmind {name}", [seconds(mailmind, *name.split(), *arguments)])
    if count <= _LARGEST_REPLAY:
        say("mailmind evaluate", f"{seconds(mailmind, 'evaluate', mailbox):.1f} s")


def time_port(asked):
    with Host() as host:
        report("port, start to first suggestion", [seconds(lambda: (host.greet(), host.suggest(asked[0].raw)))])
        messages = as_messages(one.raw for one in asked)
        _tag_some(host, asked, messages)
        report("port, suggest", [seconds(host.suggest, one.raw) for one in asked])
        report("port, suggest tags", [seconds(host.ask, "suggest_tags", message=one, limit=3) for one in messages])
        report("port, relationship", [seconds(host.ask, "relationship", message=message) for message in messages])
        _time_pages(host, asked)

        def move(one, message, to):
            host.ask("learn", folder=to.folder, messages=[message])
            host.ask("forget", folder=one.folder, keys=[message["key"]])

        times = []
        for one, message, to in zip(asked, messages, asked[::-1], strict=True):
            host.teach(one.folder, [one.raw])
            times.append((seconds(move, one, message, to), seconds(host.suggest, to.raw)))
        report("port, learn one move", [moving for moving, _ in times])
        report("port, suggest straight after a move", [suggesting for _, suggesting in times])
        say("port, settle after those moves", f"{seconds(host.ask, 'settle'):.1f} s")
        say("port, track record", f"{seconds(host.ask, 'track_record'):.1f} s")

        process = psutil.Process(host.process.pid)
        used = sum(process.cpu_times()[:2])
        time.sleep(3)
        used = sum(process.cpu_times()[:2]) - used
        say("port, at rest", f"{process.memory_info().rss >> 20} MiB, {used:.2f} s of processor time in 3 s")
        _time_retraining(host, asked)


def _tag_some(host, asked, messages):
    """Each gets the tag of its folder, with five tags in all."""
    host.ask("set_tag_labels", labels={f"tag{number}": f"Tag {number}" for number in range(5)})
    for one, message in zip(asked, messages, strict=True):
        host.ask("learn", folder=one.folder, messages=[message | {"tags": [f"tag{len(one.folder) % 5}"]}], backlog=True)
    say("port, settle with new tags", f"{seconds(host.ask, 'settle'):.1f} s")
    say("port, the tags' record", f"{seconds(host.ask, 'tag_record'):.1f} s")


def time_proposals():
    """For an invented Inbox beside the mailbox."""
    inbox = [raw for _, raw in piled_up_inbox(_PILED_UP)]
    with Host() as host:
        host.greet()
        paths = ["Inbox", *(folder["key"] for folder in host.ask("status")["folders"])]
        host.ask("set_folders", folders=[{"key": path, "path": path} for path in paths])
        for start in range(0, len(inbox), 1000):
            host.ask("learn", folder="Inbox", messages=as_messages(inbox[start : start + 1000]), backlog=True)
        host.ask("settle")
        say(f"port, proposals for {len(inbox):,}", f"{seconds(host.ask, 'propose', folder='Inbox'):.1f} s")


def _time_pages(host, asked):
    """What the dashboard and new mail ask for."""
    began = time.perf_counter()
    first = host.ask("people", limit=30)
    report(f"port, the first of {first['total']:,} people", [time.perf_counter() - began])
    confirming = [seconds(host.ask, "confirm", address=one["address"], label="Friend") for one in first["people"]]
    report("port, confirm", confirming)
    messages = as_messages(one.raw for one in asked)
    report(f"port, rank {len(messages)} for review", [seconds(host.ask, "rank", messages=messages, limit=1)])
    report("port, choose a tag", [seconds(host.ask, "choose_tags", messages=[message]) for message in messages])
    report("port, describe a folder", [seconds(host.ask, "describe_folder", folder=one.folder) for one in asked[:20]])
    report("port, look up a word", [seconds(host.ask, "word", word="love")])
    report("port, status", [seconds(host.ask, "status")])


def _time_retraining(host, asked):
    began, rebuilding, times = time.perf_counter(), host.send("settle", rebuild=True), []
    while rebuilding:
        sent = time.perf_counter()
        host.send("suggest", raw=asked[len(times) % len(asked)].raw.decode("latin-1"))
        if host.receive()["id"] == rebuilding:
            rebuilding = None
            host.receive()
        times.append(time.perf_counter() - sent)
        time.sleep(0.1)
    report(f"port, suggest during a retrain of {time.perf_counter() - began:.1f} s", times)
