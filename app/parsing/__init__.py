"""From words to commands and back: parsing, help, completion and spelling."""
