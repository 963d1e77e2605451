"""The departure delay models."""
