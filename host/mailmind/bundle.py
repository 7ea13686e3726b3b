"""Where the add-on and the host manifest that come with this package are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries copies. A checkout has the originals, two levels up.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
EXTENSION = BUNDLE / "extension"
