"""What cannot be rebuilt: append-only files, each with a format version."""
