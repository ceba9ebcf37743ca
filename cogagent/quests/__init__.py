"""Generates quests: text games that are new, make sense and can be won."""
