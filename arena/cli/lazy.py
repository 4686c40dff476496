"""`arena.contest`, imported on first use, so that `arena --help` does not wait for a database."""

import importlib.util
import sys
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["contest"]


def _on_first_use(name: str) -> ModuleType:
    if name not in sys.modules:
        spec = importlib.util.find_spec(name)
        assert spec and spec.loader
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


if TYPE_CHECKING:
    from arena import contest
else:
    contest = _on_first_use("arena.contest")
