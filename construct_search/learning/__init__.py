"""Generated problems with their solutions, and a policy that learns from them."""
