"""Text games: Jericho's, TextWorld's, and any environment that takes commands as strings."""
