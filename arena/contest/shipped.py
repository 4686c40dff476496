"""Finds the sample bots and the starters, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

SAMPLES = {
    name: _ROOT / "sample_bots" / name
    for name in ("random", "lowest", "thrifty", "counter", "champion")
}
STARTERS = {name: _ROOT / "sample_bots" / name for name in ("python", "javascript", "cpp")}
