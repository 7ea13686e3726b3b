"""The words that a reader sees in an HTML body."""

import re

from selectolax.lexbor import LexborHTMLParser

# HTML parsing is quadratic in nesting depth. Newsletters reach their text within a few thousand tags.
MAX_TAGS = 10_000
# These go before the tags are counted, since templates begin with any amount of them.
_UNSEEN = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))|<(style|script)\b.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE)
# Parsing is also quadratic in one tag's attributes, and in formatting tags that differ only by attributes.
_TAG_WITH_ATTRIBUTES = re.compile(r"""<([a-zA-Z][^\s/<>]*+)[\s/](?:[^>=]++|="[^"]*"|='[^']*'|=)*+>?""")
_HIDING = re.compile(r"\sstyle\s*=[^>]*?display\s*+:\s*+none|\shidden(?=[\s>=])", re.IGNORECASE)

_BLOCKS = "p, div, br, li, tr, td, th, h1, h2, h3, h4, h5, h6, blockquote, hr, table"
# A line end in the source is only a space, so this marks those that the reader sees.
_BREAK = "\u2028"


def html_to_text(html: str) -> str:
    html = "<".join(_UNSEEN.sub("", html).split("<", MAX_TAGS)[:MAX_TAGS])
    tree = LexborHTMLParser(_TAG_WITH_ATTRIBUTES.sub(_bare_tag, html))
    tree.strip_tags(["head", "title", "template"])
    # The innermost first, because removing an element frees all within it.
    for hidden in reversed(tree.css("body [hidden]")):
        hidden.decompose()
    for quote in tree.css("blockquote[cite]"):
        quote.insert_before(f"{_BREAK}>")
    # Only blocks part words: `<b>In</b>voice` is one word.
    for block in tree.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    for block in reversed(tree.css("pre")):
        block.replace_with(f"\n{block.text()}\n".replace("\n", _BREAK))
    lines = (" ".join(line.split()) for line in tree.text().split(_BREAK))
    return "\n".join(line for line in lines if line)


def _bare_tag(tag: re.Match[str]) -> str:
    """It keeps only whether the element is hidden, or quotes earlier mail."""
    written, name = tag[0][:2000], tag[1]
    if ("none" in written or "hidden" in written) and _HIDING.search(written):
        return f"<{name} hidden>"
    return f"<{name} cite>" if name == "blockquote" and ("cite" in written or "_quote" in written) else f"<{name}>"
