"""The tags that mail programs write into a message on disk."""

import re

_HEADER = re.compile(rb"^X-(?:Mozilla-Keys|Keywords):((?:[^\n]*+\n(?=[ \t]))*+[^\n]*+)\n", re.IGNORECASE | re.MULTILINE)
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
# Servers and programs keep their own notes among the tags: RFC 5788 gives those a $, which Thunderbird's five have too.
_NOT_THE_USERS = re.compile(r"\\.*|\$(?!label[1-5]$).*|(no[nt])?junk|forwarded|redirected|mailmind_[0-9a-f]{8}", re.I)
_MOST_TAGS, _LONGEST_KEY = 50, 200


def split_off_tags(raw: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The message without those headers, which change while it stays the same, and the keys of the user's tags."""
    end = found.end() if (found := _END_OF_HEADERS.search(raw)) else len(raw)
    # Searching costs a fifth of what the pattern does, and nearly no message has either.
    if b"\nx-keywords:" not in (lowered := b"\n" + raw[:end].lower()) and b"\nx-mozilla-keys:" not in lowered:
        return raw, ()
    values = (value.decode(errors="replace") for value in _HEADER.findall(raw, 0, end))
    # Mutt and OfflineIMAP part tags with commas, so that they may have spaces.
    keys = (" ".join(key.split()) for value in values for key in value.split("," if "," in value else None))
    own = dict.fromkeys(key.lower() if key[0] == "$" else key for key in keys if is_users_tag(key))
    return _HEADER.sub(b"", raw[:end]) + raw[end:], tuple(own)[:_MOST_TAGS]


def is_users_tag(key: str) -> bool:
    return 0 < len(key) <= _LONGEST_KEY and not _NOT_THE_USERS.fullmatch(key)
