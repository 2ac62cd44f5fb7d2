"""From the story to lines that people read, on a terminal or a page."""
