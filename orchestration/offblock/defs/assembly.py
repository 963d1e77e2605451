"""Assembles the definitions of one home."""

import warnings

import dagster as dg

from offblock.base.home import Home
from offblock.defs import bts, nightly, rescoring, sources


def build_definitions(home: Home) -> dg.Definitions:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        return dg.Definitions.merge(
            *(build(home) for build in (bts.build, nightly.build, rescoring.build, sources.build))
        )
