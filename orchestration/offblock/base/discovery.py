"""Finds the parts of a package, so that adding a product, source or command is adding a file."""

import importlib
import importlib.util
import pkgutil
from typing import Any


def discover(package: str, attribute: str, module: str | None = None) -> list[Any]:
    """`attribute` of each module in `package` that has one, in order of name.

    With `module`, it looks in the module of that name within each subpackage.
    """
    found = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    names = [
        f"{each.name}.{module}" if module else each.name
        for each in found
        if not module or (each.ispkg and importlib.util.find_spec(f"{each.name}.{module}"))
    ]
    modules = map(importlib.import_module, sorted(names))
    return [getattr(each, attribute) for each in modules if hasattr(each, attribute)]
