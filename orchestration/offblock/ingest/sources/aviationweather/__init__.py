"""Current METARs from aviationweather.gov."""
