"""The caches. All of them can be dropped, and worked out again from the entries."""
