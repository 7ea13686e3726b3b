"""What the add-on sends to the host."""

import json

from tests.support.programs import PROGRAMS


def spy_on(thunderbird):
    """Returns a function that gives the requests so far."""
    traffic = thunderbird.home / "traffic"
    # Not a pipeline, whose shell would keep the port open after the host has been killed.
    thunderbird.replace_host(f"""exec bash -c 'exec "$1" < <(tee -a "$0")' "{traffic}" "{PROGRAMS}/mailmind-host" """)

    def requests():
        data, found = traffic.read_bytes(), []
        while data and (length := int.from_bytes(data[:4], "little")) <= len(data) - 4:
            found.append(json.loads(data[4 : 4 + length]))
            data = data[4 + length :]
        return found

    return requests


def taught(requests, provisional):
    return [
        m
        for r in requests()
        if r["action"] == "learn"
        for m in r["messages"]
        if m.get("provisional", False) == provisional
    ]


def has_settled(requests):
    """Since the host last started."""
    return [r["action"] for r in requests() if r["action"] in ("hello", "settle")][-2:] == ["hello", "settle"]
