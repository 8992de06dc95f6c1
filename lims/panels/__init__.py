"""Blind grading by a panel of assessors."""
