"""The flights and the weather, on which the other tasks build."""
