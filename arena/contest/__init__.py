"""Offers the use cases of Durak Arena as a Python API. `__init__.pyi` lists the public names.

Each is imported on first use, so that a command waits for nothing that it does not need.
"""

import sys

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Pickles made by 0.1.0 look for public classes in these modules, so the package stands in for them.
_MODULES_OF_0_1_0 = (
    "auditing catalog cross_table debugging declarations diagnosis estimating fault_logs guests"
    " playing records reporting reviewing runner submitting tournament_files trials"
)
sys.modules |= {f"{__name__}.{old}": sys.modules[__name__] for old in _MODULES_OF_0_1_0.split()}
