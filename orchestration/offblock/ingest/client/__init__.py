"""What a source's service is built from: HTTP, a pull's session, and the base class."""
