"""The optional `cluster` extra: the same assets, on Celery workers that share the home."""
