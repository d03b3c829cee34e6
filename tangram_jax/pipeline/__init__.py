"""Takes an input through reading and solving to its answers."""
