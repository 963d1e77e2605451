"""A module per page. Each function takes a `Visit` and returns its response."""
