"""usage: python -m benchmarks.speed [--no-thunderbird] MAILBOX...

Each MAILBOX is a directory of mbox files. ifile is timed in the same run. It needs Linux, for the memory figures.
"""

import os
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.host import time_command_line, time_port, time_proposals, time_training
from benchmarks.speed.thunderbird import time_search, time_thunderbird
from mailmind.choosing import Mailbox
from mailmind.evaluation import in_date_order

_SAMPLES, _MANY, _LARGE = 200, 1000, 50_000


def main(*arguments):
    time_search()
    for mailbox in (Path(argument) for argument in arguments if argument != "--no-thunderbird"):
        folders = Mailbox(mailbox).filed()
        filed = in_date_order(folders)
        print(f"\n{mailbox.name}: {len(filed):,} messages in {len(folders)} folders", flush=True)
        many = [filed[at] for at in random.Random(0).sample(range(len(filed)), _MANY)]
        asked = many[:_SAMPLES]
        with tempfile.TemporaryDirectory() as directory:
            scratch = Path(directory)
            os.environ["MAILMIND_HOME"] = str(scratch / "data")
            (scratch / "asked.eml").write_bytes(asked[0].raw)
            (scratch / "many").mkdir()
            for number, one in enumerate(many):
                (scratch / f"many/{number}.eml").write_bytes(one.raw)
            time_training(mailbox, folders, scratch, rounds=3 if len(filed) < _LARGE else 1)
            time_command_line(mailbox, len(filed), scratch)
            (scratch / "data/stores/command-line").rename(scratch / "data/stores/profile-test")
            time_port(asked)
            time_proposals()
            if "--no-thunderbird" not in arguments:
                time_thunderbird(filed, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
