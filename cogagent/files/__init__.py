"""Reading what users save, and writing so that a crash loses nothing."""
