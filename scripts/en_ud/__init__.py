"""Build the bundled `en_ud`, and the word vectors that it reads."""
