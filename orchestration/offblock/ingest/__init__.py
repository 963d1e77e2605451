"""Gets data into the records, and parses it into the raw tables."""
