"""Assembles the definitions of one home."""

import warnings

import dagster as dg

from offblock.discovery import discover
from offblock.home import Home


def build_definitions(home: Home) -> dg.Definitions:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        return dg.Definitions.merge(
            *(build(home) for build in discover("offblock.graph.defs", "build"))
        )
