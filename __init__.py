"""The record of a long tabletop campaign. `wyrdlog.open` is the way in from Python."""

from typing import TYPE_CHECKING

__all__ = ["Audit", "Campaign", "Entry", "Refusal", "Reply", "Sheet", "Trace", "open"]

if TYPE_CHECKING:
    from wyrdlog.api import Audit, Campaign, Entry, Reply, Sheet, Trace, open
    from wyrdlog.refusal import Refusal
else:

    def __getattr__(name):
        """Every command imports this module, so it loads the engine only when a program asks for it."""
        if name not in __all__:
            raise AttributeError(f"module 'wyrdlog' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("wyrdlog.api"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
