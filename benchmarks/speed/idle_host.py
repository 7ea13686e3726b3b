"""A host that only counts, to show how fast Thunderbird can feed one."""

import json
import struct
import sys
from collections import Counter

folders, counts = [], Counter()
while header := sys.stdin.buffer.read(4):
    request = json.loads(sys.stdin.buffer.read(*struct.unpack("=I", header)))
    messages = request.get("messages", []) if "folder" in request else []
    counts[request.get("folder")] += len(messages)
    folders = request.get("folders", folders)
    known = {"role": "filing", "provisional": 0, "skipped": 0, "outdated": 0}
    listed = folders if request["action"] in ("status", "folders") else []
    result = {
        **{"protocol": 1, "profile": "idle", "max_message_bytes": 1 << 23},
        **{"own": [], "tags": [], "excluded_marks": [], "tagging_since": None, "automatic": {}, "excluded": []},
        **{"automatic_tags": {}, "rules": []},
        "wanted": list(range(len(messages))),
        "folders": [folder | known | {"messages": counts[folder["key"]]} for folder in listed],
        "messages": counts.total(),
    }
    reply = json.dumps({"id": request["id"], "version": "", "result": result}).encode()
    sys.stdout.buffer.write(struct.pack("=I", len(reply)) + reply)
    sys.stdout.buffer.flush()
