"""Past landings and take-offs from OpenSky."""
