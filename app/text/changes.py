from wyrdlog.app.text.differences import changed_sheets as of_sheets

__all__ = ["of_sheets"]
