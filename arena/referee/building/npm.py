"""Installs a bot's Node packages by name from this machine's registry, running no scripts."""

import json
import os
import re
import shutil
from pathlib import Path

from arena.referee.building.step import Builder, BuildError, read_list
from arena.referee.confine.launch import Launch

_NAME = re.compile(r"(@\w[\w.-]*/)?\w[\w.-]*")
_VERSIONS = re.compile(r"(?!\.)(?!.*\.(tgz|tar))[\w .*^~<>=|+-]*", re.IGNORECASE)


def dependencies_of(folder: Path, for_build: bool) -> dict[str, str]:
    """Return the packages in package.json. Raise BuildError unless each is from the registry."""
    path = folder / "package.json"
    if not path.is_file():
        return {}
    try:
        package = json.loads(read_list(path))
        tools = package.get("devDependencies", {}) if for_build else {}
        wanted = dict(sorted({**tools, **package.get("dependencies", {})}.items()))
    except (ValueError, RecursionError) as error:
        raise BuildError(f"package.json is not JSON: {error}.") from None
    except (TypeError, AttributeError):
        raise BuildError(
            'package.json must list its packages as in {"dependencies": {"name": "^1.2.0"}}.'
        ) from None
    for name, versions in wanted.items():
        if not (
            _NAME.fullmatch(name) and isinstance(versions, str) and _VERSIONS.fullmatch(versions)
        ):
            raise BuildError(
                f"package.json: {name!r:.60} must be a registry package with a version, like"
                f' "^1.2.0", not {versions!r:.60}. Addresses and paths are not allowed.'
            )
    return wanted


def install(builder: Builder, dependencies: dict[str, str], target: Path) -> None:
    """Install the packages into `target`/node_modules. Raise BuildError if npm fails."""
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("package.json needs npm, which is not installed on this machine.")
    (target / "package.json").write_text(json.dumps({"dependencies": dependencies}))
    command = [npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
    # A package that depends on a git repository would have npm run that repository's scripts.
    command.append("--git=false")
    builder.run("Installing package.json", Launch(command, target, dict(os.environ)), target.parent)
