"""What a message in a folder teaches, and how good its record is."""

NOTHING, FILED, UNFILED = 0, 1, 2
"""The values of `filings.teaches`."""

STAND_IN, OUTDATED = 1, 2
"""The values of `messages.provisional`, which is 0 for a whole record. An outdated record is from an older format."""

# Only the user's own decisions teach where mail goes, and not what MailMind moved. A message in the Inbox that is in a
# folder too, as a copy or by a Gmail label, has not been passed over.
TEACHES = f"""CASE
    WHEN role = 'filing' THEN CASE WHEN EXISTS (
        SELECT 1 FROM moves WHERE moves.key = messages.key AND moves.folder = folders.id AND NOT has_left
    ) THEN {NOTHING} ELSE {FILED} END
    WHEN role = 'sent' OR EXISTS (
        SELECT 1 FROM filings AS copy JOIN folders AS its ON its.id = copy.folder
        WHERE copy.message = messages.id AND its.role = 'filing'
    ) THEN {NOTHING} ELSE {UNFILED} END"""
"""An SQL expression, for a row of `messages` and one of `folders`."""
