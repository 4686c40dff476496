"""Compiles the hot modules with Cython and the machine's C compiler, unless that is done.

`--annotate FOLDER` also keeps Cython's pages there, on which a yellow line still calls Python.
"""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from arena.compiled import FAILURE
from arena.compiled.building import build


def main() -> None:
    parser = argparse.ArgumentParser("python -m arena.compiled", description=__doc__)
    parser.add_argument("--annotate", type=Path, metavar="FOLDER")
    try:
        build(parser.parse_args().annotate)
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        with suppress(OSError):  # the cause may be that this folder is read-only
            Path(FAILURE).write_text(reason, encoding="utf-8")
        sys.exit(f"The engine could not be compiled, so it will be interpreted: {reason}")


if __name__ == "__main__":
    main()
