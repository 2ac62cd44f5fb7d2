from wyrdlog.app.verbs.listings import Rules

__all__ = ["Rules"]
