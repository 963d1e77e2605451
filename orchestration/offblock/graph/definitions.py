"""What `dagster dev` loads: the definitions of the home named by OFFBLOCK_HOME."""

from offblock.graph.assembly import build_definitions
from offblock.home import Home

defs = build_definitions(Home.locate())
