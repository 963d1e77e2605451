"""Asks outside services for data, and keeps each reply as it was received."""
