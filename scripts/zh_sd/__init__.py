"""Build the bundled Chinese finder, and measure it."""
