"""The ways in: a terminal, and the live page. Each is a thin layer over `app`."""
