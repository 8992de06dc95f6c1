"""What every page shares: forms, lists, error pages and template tags."""
