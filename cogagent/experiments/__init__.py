"""Experiments: a validated config becomes cells, an executor runs them, and a run folder keeps the results."""
