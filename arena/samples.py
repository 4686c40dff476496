"""Finds the sample bots, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

SAMPLE_BOTS = _ROOT / "sample_bots"
SAMPLES = {
    name: SAMPLE_BOTS / name for name in ("random", "lowest", "thrifty", "counter", "champion")
}
