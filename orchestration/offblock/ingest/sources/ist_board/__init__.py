"""Istanbul Airport's flight board."""
