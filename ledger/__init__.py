"""What happened: events, entries, and the hash-chained store that keeps them."""
