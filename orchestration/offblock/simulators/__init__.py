"""Simulators. Whatever they make is marked as simulated."""
