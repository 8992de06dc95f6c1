"""A request sent twice takes effect once."""
