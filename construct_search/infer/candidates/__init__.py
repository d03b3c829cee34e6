"""The relations that a figure may show, each with the odds that a diagram would intend it."""
