"""Files that a campaign can be written to."""
