"""Past METARs from the Iowa Environmental Mesonet."""
