"""A simulated Istanbul Airport, for the demo and the tests. Accuracy on it is never a result."""
