"""Policies: each picks skills for the loop."""
