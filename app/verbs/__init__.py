"""What each verb does at the table. `table.catalogue` says which lives where."""
