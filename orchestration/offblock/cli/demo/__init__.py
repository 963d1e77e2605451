"""The demo: `history` fills a home with the last days of 2013, and `answers` prints from it."""
