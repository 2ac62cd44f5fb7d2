"""What the entries add up to: the state and the history, their caches, and the queries that read them."""
