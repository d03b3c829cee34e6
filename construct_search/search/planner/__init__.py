"""Long constructions, made quickly with compound tools."""
