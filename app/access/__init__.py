"""Who may do what: seats, their permissions, the keys in their links, and request keys."""
