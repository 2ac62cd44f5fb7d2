"""One line in, one reply out: parsing, verbs and text, and who may do what."""
