"""Booking exports: flight-days and booking curves."""
