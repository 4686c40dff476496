"""Compiles the hot modules while a wheel is built, and still builds one if that fails."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_WHERE = "from arena.compiled import build_folder; print(build_folder())"


class CompilingHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Add the build to the wheel, or else the reason why there is none."""
        subprocess.run([sys.executable, "-m", "arena.compiled"], cwd=self.root, check=False)
        if version == "editable":
            return
        where = subprocess.check_output([sys.executable, "-c", _WHERE], cwd=self.root, text=True)
        made = Path(where.strip())
        if made.is_dir():
            build_data.update(pure_python=False, infer_tag=True)
        else:
            made = made.with_name("failure.txt")
        build_data["force_include"][str(made)] = f"arena/compiled/{made.name}"
