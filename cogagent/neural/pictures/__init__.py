"""Pictures for phrases: retrieved from an album or the web, or imagined by an AttnGAN."""
