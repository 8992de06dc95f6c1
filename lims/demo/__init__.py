"""A lab in the middle of its day. Its samples are all marked as simulated."""

from lims.demo.work import build_demo_lab

__all__ = ["build_demo_lab"]
