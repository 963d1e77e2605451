"""Monitors of the load-factor scores and of the bookings behind them."""
