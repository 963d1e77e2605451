"""Schedules and delays from aviationstack."""
