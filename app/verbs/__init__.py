"""What each verb does. `app/catalogue.py` says which module has which."""
