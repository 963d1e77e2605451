"""Monitors of the delay forecasts and of their inputs."""
