"""Live aircraft positions, from a readsb-style feed."""
