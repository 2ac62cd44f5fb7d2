"""Files that can be imported: a ledger's own export, a bestiary, or another tool's rolls (begin at sources.py)."""
