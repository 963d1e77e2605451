"""The web application: the products' pages, and those about models and data."""
