"""Networks, and the pretrained encoders that they read. Importing this package loads nothing."""
