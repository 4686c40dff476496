"""Offers the use cases of Durak Arena as a Python API. `__init__.pyi` lists the public names.

Each is imported on first use, so that a command waits for nothing that it does not need.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
