"""Problems in words: a parser, a vocabulary, and the families of figures that they state."""
