"""Lists all that a program can be written against, one promise to a line."""

import importlib
import inspect
import re

import typer

from arena.cli.main import app
from arena.server.pages import ROUTERS

MODULES = ["contest", "durak", "sdk", "kit", "kit.encoding", "kit.environment", "kit.learning"]
MADE_BY_USERS = {
    *("Home", "Game", "Settings", "Run", "Limits", "Rules", "Sprt", "Knockout", "Swiss"),
    *("Card", "Move", "Deal", "Round", "Solver", "DurakEnv"),
    *("DurakGymEnv", "DurakVectorEnv", "SelfPlay"),
}


def surface():
    return {*_python(), *_commands("arena", typer.main.get_command(app)), *_routes()}


def _python():
    described = []
    for module in (importlib.import_module(f"arena.{name}") for name in MODULES):
        for name in module.__all__:
            yield (path := f"{module.__name__}.{name}")
            value = getattr(module, name)
            if (inspect.isclass(value) or inspect.isfunction(value)) and value not in described:
                described.append(value)
                yield from (_class if inspect.isclass(value) else _arguments)(path, value)


def _class(path, kind):
    ours = [each for each in kind.__mro__ if each.__module__.startswith("arena.")]
    names = {name for each in ours for name in (*vars(each), *inspect.get_annotations(each))}
    names.update(re.findall(r"\bself\.(\w+)(?::.*)? = ", "".join(map(inspect.getsource, ours))))
    for name in (name for name in names if not name.startswith("_")):
        yield f"{path}.{name}"
        if inspect.isfunction(method := getattr(kind, name, None)) or inspect.ismethod(method):
            yield from _arguments(f"{path}.{name}", method)
    if kind.__name__ in MADE_BY_USERS:
        yield from _arguments(path, kind)


def _arguments(path, function):
    parameters = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, each in enumerate(parameters, 1):
        how = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {place}"
        is_optional = each.default is not each.empty or each.kind is each.VAR_POSITIONAL
        yield f"{path}() {how} {each.name}{', optional' * is_optional}"


def _commands(path, command):
    yield path
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for place, each in enumerate(arguments, 1):
        yield f"{path} argument {place}{', optional' * (not each.required)}"
    for each in command.params:
        if each not in arguments:
            takes = "" if each.is_flag else " VALUE"
            yield from (f"{path} {flag}{takes}" for flag in [*each.opts, *each.secondary_opts])
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(f"{path} {name}", subcommand)


def _routes():
    for route in (route for router in ROUTERS for route in router.routes):
        yield from (f"{method} {route.path}" for method in route.methods)
