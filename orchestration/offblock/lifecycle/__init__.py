"""A model's life: versions, contests, serving, monitors and alerts."""
