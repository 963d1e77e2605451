"""Readers of users' files. `offblock load KIND` calls `read` in the module named KIND."""
