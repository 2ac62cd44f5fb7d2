"""From the history to lines that people read, on a terminal or a web page."""
