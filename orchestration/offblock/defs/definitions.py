"""What `dagster dev` loads: the definitions of the home named by OFFBLOCK_HOME."""

from offblock.base.home import Home
from offblock.defs.launch import build_definitions

defs = build_definitions(Home.locate())
