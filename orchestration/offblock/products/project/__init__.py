"""The user's own marts, seeds and tests, under `project/` in the home."""
