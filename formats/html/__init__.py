"""The HTML that the chronicle and the live web page share."""
