"""Lists the bots that come with the arena: the samples and the starters."""

from arena.samples import SAMPLE_BOTS, SAMPLES

__all__ = ["SAMPLES", "STARTERS"]

STARTERS = {name: SAMPLE_BOTS / name for name in ("python", "javascript", "cpp")}
