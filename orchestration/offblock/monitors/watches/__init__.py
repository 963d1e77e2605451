"""What is watched. Each module here has a `WATCH`."""
