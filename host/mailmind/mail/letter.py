"""A message as a letter: the writer's own words, how they greet and sign, and whether a machine sent it."""

import re
from collections.abc import Iterator

from mailmind.mail.message import Message
from mailmind.mail.words import fold

# Tone shows in the first paragraphs. A letter that is longer has no sign-off within reach either.
MAX_OWN_TEXT = 2500
_SIGN_OFF_CHARACTERS = 160
_MAX_PHRASES = 8

# The line that begins quoted mail, a forwarded message or a footer.
_END = re.compile(
    r"\n[ \t]*+(?:"
    r"(?P<quote>>|-{2,}+ ?[^\W\d]|(?:From|To|Sent|Von|An|Gesendet|De|Da|Van|Från|Od) ?:[ \t]|Begin forwarded|Anfang der"
    r"|(?:On|Am|Le|El|Il|Op) [^\n]{0,90}\d:\d\d|[^\n@]{0,70}+@[^\n]{0,50}(?:\d:\d\d|wrote:|schrieb:))"
    r"|-- ?\n|[-_*=~]{10}|Sent from |Get Outlook|Von meinem |Gesendet (?:von|mit) "
    r"|(?i:confidential|disclaimer|(?:this|the information in this) (?:e-?mail|message)[^\n]{0,60}(?:confid|intended)"
    r"|diese (?:e-?mail|nachricht)[^\n]{0,60}vertraulich))"
)
_AND = r"(?: (?:and|und|&) (\w+))?"
_SALUTATIONS = (
    "hi|hello|hey|dear|dearest|good morning|morning|thanks|thank you|my|yo"
    "|hallo|liebe[rs]?|liebste[rs]?|sehr geehrter?|guten (?:tag|morgen|abend)|moin|servus|huhu|danke|meine?|na"
)
_GREETING = re.compile(rf"\W*((?:(?:{_SALUTATIONS})\b[ ,]*){{0,3}})(\w+){_AND}(?: \w+)?( ?[,:;!-]|\.\.| *\n| *$)?")
_CLOSINGS = (
    "love|lots of love|all my love|love you|hugs|kisses|xo[xo]*|x+|your|yours|cheers"
    "|lg|hdl|hdgdl|kuss|bussi|küsschen|(?:viele )?liebe grüsse|grüsse|gruss|alles liebe|in liebe|deine?|eure|euer"
)
# "Love, Mum" signs. "Thanks Mum" and "love you Mum" address her.
_SIGNATURE = re.compile(
    rf"(?:\n|[.!?)] )[ -]*+((?:(?:{_CLOSINGS})(?:[,!.]+ *|(?<!you) +)){{0,3}})(\w+){_AND}(?: \w+)?[ ,.!x]*(?=\n)"
)
_PHRASE = re.compile(r" ((?:my|your|our|love|miss|meine?|deine?|unsere?|liebe|dich) \w+)")
_MENTION = re.compile(r" [Mm](?:y|eine?[mnr]?) (\w+)[, (]{1,2}([A-ZÄÖÜ]\w+)")
_FORWARDED = ("fw:", "fwd:", "wg:", "tr:", "rv:", "[fwd")
_ANSWERED = ("re:", "aw:", "sv:", "antw:", "odp:", "回复")
_LEAVING = ("unsubscribe", "opt out", "opt-out", "abbestellen", "abmelden", "do not reply", "be removed")


class Letter:
    def __init__(self, message: Message) -> None:
        self._message = message
        end = _END.search(f"\n{message.text[:MAX_OWN_TEXT]}\n")
        self._quotes = bool(end and end["quote"])
        self.text = message.text[: end.start() if end else MAX_OWN_TEXT]
        """Without quoted mail and footers."""

    def cues(self) -> Iterator[str]:
        """They are entries of the lexicon, like words: `hello:mum`, `signed:love`, `my wife`, `mail:bulk`."""
        message, text, subject = self._message, fold(self.text).rstrip(), fold(self._message.subject)
        greeting = _GREETING.match(text)
        if not (greeting and (greeting[1] or greeting[4] is not None)):
            # In a subject, a word alone is no greeting.
            greeting = _GREETING.match(subject)
            greeting = greeting if greeting and greeting[1] else None
        if greeting:
            yield from _words_of(greeting, "hello:")
        if len(self.text) < MAX_OWN_TEXT:
            for signature in _SIGNATURE.finditer(f"{text[-_SIGN_OFF_CHARACTERS:]}\n"):
                yield from _words_of(signature, "signed:")
        else:
            yield "mail:long"
        yield from _PHRASE.findall(f" {text}")[:_MAX_PHRASES]

        if message.sent_by:
            yield f"mail:{message.sent_by}"
        if subject.startswith(_FORWARDED):
            yield "mail:forward"
        elif message.references or subject.startswith(_ANSWERED):
            yield "mail:reply"
        elif not self._quotes:
            if "http" in message.text:
                yield "mail:link"
            if any(map(message.text[-1200:].lower().__contains__, _LEAVING)):
                yield "mail:unsubscribe"

    def mentions(self) -> list[str]:
        """People whom the writer introduces: "my wife, Anna" gives `wife anna`."""
        return [fold(" ".join(found)) for found in _MENTION.findall(f" {self.text}")[:_MAX_PHRASES]]


def _words_of(match: re.Match[str], prefix: str) -> list[str]:
    opening, first, second = match.group(1, 2, 3)
    return [prefix + word.strip(",.!") for word in (*opening.split(), first, second) if word]
