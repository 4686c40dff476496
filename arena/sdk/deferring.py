"""Puts off the import of modules that a library imports, and that a bot hardly ever uses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class _StandIn(ModuleType):
    """A stand-in imports the real module when one of its names is asked for."""

    def __getattr__(self, name: str) -> object:
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def deferring(*modules: str) -> Iterator[None]:
    """Give stand-ins to whatever imports these modules in the block.

    `importlib.util.LazyLoader` cannot do this, since an import statement wakes its modules.
    """
    stand_ins = [_StandIn(name) for name in modules]
    for each in stand_ins:
        sys.modules.setdefault(each.__name__, each)
    try:
        yield
    finally:
        for each in stand_ins:
            each.withdraw()
