"""Times learning and suggesting through the command line and the port, beside ifile in the same run.

usage: python -m benchmarks.speed MAILBOX

MAILBOX is a directory of mbox files. It needs Linux, for the memory figures.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from mailmind.training import find_filed_mail
from tests.support.programs import Host, mailmind, mailmind_json

_SAMPLES = 200


def seconds(function, *arguments, **options):
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def report(name, times):
    middle, slow = 1000 * np.percentile(times, [50, 95])
    print(f"{name}: median {middle:.1f} ms, 95th percentile {slow:.1f} ms", flush=True)


def time_ifile(folders, scratch, asked):
    """One call for each folder. Splitting the mboxes into the files that ifile needs is not counted."""
    command, total = ["ifile", "-h", "-v", "0", "-b", scratch / "ifile"], 0
    for number, folder in enumerate(folders):
        (scratch / "split").mkdir()
        names = [str(n) for n, raw in enumerate(folder.messages()) if (scratch / "split" / str(n)).write_bytes(raw)]
        if names:
            total += seconds(subprocess.run, [*command, "-i", f"f{number}", *names], cwd=scratch / "split", check=True)
        shutil.rmtree(scratch / "split")
    print(f"ifile learns: {total:.1f} s")
    query = [*command, "-q", asked]
    report("ifile answers", [seconds(subprocess.run, query, capture_output=True, check=True) for _ in range(9)])


def time_port(asked):
    with Host() as host:
        print(f"port, start to first suggestion: {seconds(lambda: (host.greet(), host.suggest(asked[0][1]))):.2f} s")
        report("port, suggest", [seconds(host.suggest, raw) for _, raw in asked])
        print(f"port, memory at rest: {psutil.Process(host.process.pid).memory_info().rss >> 20} MiB")
        both = [(seconds(host.teach, path, [raw]), seconds(host.suggest, raw)) for path, raw in asked]
        report("port, learn one message", [learning for learning, _ in both])
        report("port, suggest straight after learning", [suggesting for _, suggesting in both])

        began, rebuilding, times = time.perf_counter(), host.send("settle", rebuild=True), []
        while rebuilding:
            sent = time.perf_counter()
            host.send("suggest", raw=asked[len(times) % len(asked)][1].decode("latin-1"))
            if host.receive()["id"] == rebuilding:
                rebuilding = None
                host.receive()
            times.append(time.perf_counter() - sent)
            time.sleep(0.1)
        report(f"port, suggest during a rebuild of {time.perf_counter() - began:.1f} s", times)


def main(mailbox):
    folders, choose = find_filed_mail(Path(mailbox)), random.Random(0)
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        os.environ["MAILMIND_HOME"] = str(scratch / "data")
        began = time.perf_counter()
        (trained,) = mailmind_json("train", mailbox)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
        print(f"train, {trained}: {time.perf_counter() - began:.1f} s, {peak} MiB at most")
        store = scratch / "data/stores/command-line"
        print(f"on disk: {sum(file.stat().st_size for file in store.iterdir()) // trained['messages']} bytes a message")

        asked = [(folder.path, raw) for folder in folders for raw in folder.messages() if choose.random() < 0.2]
        asked = choose.sample(asked, min(_SAMPLES, len(asked)))
        (scratch / "asked.eml").write_bytes(asked[0][1])
        report("mailmind suggest", [seconds(mailmind, "suggest", scratch / "asked.eml") for _ in range(9)])
        time_ifile(folders, scratch, scratch / "asked.eml")
        store.rename(store.with_name("profile-test"))
        time_port(asked)


if __name__ == "__main__":
    main(*sys.argv[1:])
