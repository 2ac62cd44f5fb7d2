"""Ways to read the story: the journal that every view goes through, and what it can find there."""
