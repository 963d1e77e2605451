"""Monitors of the sources of flights, weather and ADS-B."""
