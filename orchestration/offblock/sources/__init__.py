"""Where raw data comes from. A module's `batches(home)` lists what it has in the records."""
