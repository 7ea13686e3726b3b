"""The words that a reader sees in an HTML body."""

import re

from selectolax.lexbor import LexborHTMLParser

# HTML parsing is quadratic in nesting depth. Newsletters reach their text within a few thousand tags.
MAX_TAGS = 10_000
# It is also quadratic in one tag's attributes, and in formatting tags that differ only by attributes.
_TAG_WITH_ATTRIBUTES = re.compile(r'<([a-zA-Z][^\s/<>]*+)[\s/](?:[^>=]++|="[^"]*"|=)*+>?')

_BLOCKS = "p, div, br, li, tr, td, th, h1, h2, h3, h4, h5, h6, blockquote, pre, hr, table"


def html_to_text(html: str) -> str:
    if not html:
        return ""
    html = "<".join(html.split("<", MAX_TAGS)[:MAX_TAGS])
    tree = LexborHTMLParser(_TAG_WITH_ATTRIBUTES.sub(r"<\1>", html))
    tree.strip_tags(["head", "style", "script", "template"])
    # Only blocks part words: `<b>In</b>voice` is one word.
    for block in tree.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = (" ".join(line.split()) for line in tree.text().splitlines())
    return "\n".join(line for line in lines if line)
