"""Model versions and champions: one mechanism for every task."""
