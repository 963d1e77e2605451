"""Weather files: METARs, and hourly tables."""
