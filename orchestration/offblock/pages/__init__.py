"""What pages are built from: requests, responses, formats, charts and shared templates."""
