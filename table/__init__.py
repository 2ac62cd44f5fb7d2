"""Where people sit: verbs, the shell, the web page, text and HTML, and importers."""
