"""Lists the bots that come with the arena: the samples and the starters."""

from arena.samples import SAMPLE_BOTS, SAMPLES

__all__ = ["SAMPLES", "STARTERS", "STARTER_TITLES"]

STARTER_TITLES = {
    "python": "Python",
    "javascript": "JavaScript",
    "java": "Java",
    "rust": "Rust",
    "go": "Go",
    "cpp": "C++",
    "cpp-grpc": "C++ with gRPC",
}
STARTERS = {name: SAMPLE_BOTS / name for name in STARTER_TITLES}
