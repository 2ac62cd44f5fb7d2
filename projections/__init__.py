"""What it adds up to: sheets, the story, the audit trail, statistics, and their caches."""
