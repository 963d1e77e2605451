"""Monitors: what they watch, the alerts that they raise, and who is told."""
