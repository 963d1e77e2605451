"""Flight files: BTS layouts, and an airport's movements."""
