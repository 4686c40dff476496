"""Runs Cython and the C compiler on each hot module, in a pool of processes.

It is apart from `__main__`, which a pool's processes do not import unless they are forked.
"""

import platform
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path

from arena.compiled import FAILURE, HERE, MODULES, ROOT, build_folder, is_whole

_DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # annotations are for mypy, and C types are in the .pxd
    "infer_types": True,  # a local takes the C type of what it is given
    "cdivision": True,  # no hot module divides a negative number, or by zero
    "auto_pickle": False,
    "binding": True,
}


def build(annotate: Path | None = None) -> None:
    """Build every hot module, and remove older builds. Raise any error of the compilers."""
    folder = Path(build_folder())
    if annotate or not is_whole(str(folder)):
        with tempfile.TemporaryDirectory(dir=HERE, prefix="draft-") as draft:
            Path(draft, "built").mkdir()
            with ProcessPoolExecutor() as pool:
                list(pool.map(partial(_compile, Path(draft)), MODULES))
            if annotate:
                annotate.mkdir(parents=True, exist_ok=True)
                for page in Path(draft).rglob("*.html"):
                    shutil.copy(page, annotate)
            for old in Path(HERE).glob(f"build-*.{folder.name.partition('.')[2]}"):
                shutil.rmtree(old)
            Path(draft, "built").rename(folder)
    Path(FAILURE).unlink(missing_ok=True)


def _compile(draft: Path, module: str) -> None:
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    flags = [] if sys.platform == "win32" else ["-O2", "-g0"]
    if flags and platform.machine() == "x86_64":
        flags.append("-mpopcnt")  # every processor that NumPy runs on has it
    extension = Extension(module, [module.replace(".", "/") + ".py"], extra_compile_args=flags)
    with chdir(ROOT):
        extensions = cythonize(  # type: ignore[no-untyped-call]
            extension, build_dir=draft, annotate=True, quiet=True, compiler_directives=_DIRECTIVES
        )
        command = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
        command.build_lib = command.build_temp = str(draft)
        command.ensure_finalized()
        command.run()
    built = Path(command.get_ext_fullpath(module))
    built.rename(draft / "built" / f"{module.rpartition('.')[0]}.{built.name}")
