"""A reviewer turns readings into results, and verifies the test."""
