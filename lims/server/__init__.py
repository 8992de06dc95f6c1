"""Runs a lab on one machine: the web server, and the worker processes that it supervises."""
