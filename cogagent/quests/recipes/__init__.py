"""Learns from a corpus of recipes, and invents new ones."""
