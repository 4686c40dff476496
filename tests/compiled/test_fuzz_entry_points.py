"""No function or method of a hot module crashes, whatever it is given and however it was made."""

import inspect
from contextlib import suppress
from importlib import import_module
from itertools import product
from random import Random

import numpy as np
import pytest

from arena import compiled
from arena.durak import DECK, Deal, Round, Rules
from arena.durak.position import engine_of
from arena.kit.policies import Dice
from arena.kit.search.sampler import Sampler

pytestmark = pytest.mark.skipif(bool(compiled.why_interpreted()), reason="Python cannot crash")


def own(module, kind):
    members = (it for it in vars(import_module(module)).values() if kind(it))
    return [it for it in members if getattr(it, "__module__", None) == module]


CLASSES = [it for module in compiled.MODULES for it in own(module, inspect.isclass)]


def arguments():
    """Return a way to make each argument. No count is large, as a loop may take any number."""
    deal = Deal.from_deck(DECK)
    plain = [None, -1, 0, 1, 80, 2**70, "6C", b"\x08", Rules()]
    return [
        *(lambda it=it: it for it in plain),
        *(lambda it=it: it.__new__(it) for it in CLASSES),
        *(list, dict, lambda: (None,), lambda: [2**36, -1], lambda: np.zeros(3, np.float32)),
        lambda: engine_of(Round(deal)),
        lambda: Sampler(Round(deal).view(0), Dice(0)),
    ]


def try_out(find, rng):
    """Call what `find` returns with all choices of up to two arguments, and some of more."""
    makers, calls = arguments(), 0
    if inspect.ismethodwrapper(find()):  # a compiled `__init__` has no signature
        counts = range(5)
    else:
        counts = [len(inspect.signature(find()).parameters)]
    for count in counts:
        many = (rng.choices(makers, k=count) for _ in range(300))
        for chosen in product(makers, repeat=count) if count < 3 else many:
            given, calls = [make() for make in chosen], calls + 1
            with suppress(Exception):
                find()(*given)
    return calls


@pytest.mark.parametrize("module", compiled.MODULES)
def test_any_call_returns_or_raises(module):
    rng, calls = Random(module), 0
    for function in own(module, inspect.isroutine):
        calls += try_out(lambda it=function: it, rng)
    for class_ in own(module, inspect.isclass):
        for name, _ in inspect.getmembers(class_, inspect.isroutine):
            if name in vars(class_) and name != "__new__":
                calls += try_out(lambda it=class_, name=name: getattr(it.__new__(it), name), rng)
    assert calls
