"""The ready experiments, as YAML."""
