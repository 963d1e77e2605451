"""The pages and JSON endpoints of `offblock serve`."""
