"""A night's steps, and the other ways to run them: replay, reproduction and the audit."""
