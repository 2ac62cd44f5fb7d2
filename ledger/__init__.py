"""What happened: events, entries, dice notation, and the hash-chained store."""
