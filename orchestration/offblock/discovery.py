"""Finds the parts of a package, so that adding a task, source or command is adding a file."""

import importlib
import pkgutil
from typing import Any


def discover(package: str, attribute: str) -> list[Any]:
    """`attribute` of each module in `package` that has one, in order of module name."""
    names = sorted(m.name for m in pkgutil.iter_modules(importlib.import_module(package).__path__))
    modules = (importlib.import_module(f"{package}.{name}") for name in names)
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]
