"""The only code that starts, limits and talks to student code. Begin at `session.Sandbox`."""
