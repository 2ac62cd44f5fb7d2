"""Other programs' files: what can be imported, and what can be exported."""
