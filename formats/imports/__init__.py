"""Reading history in: a ledger's own export, or rolls from another tool."""
