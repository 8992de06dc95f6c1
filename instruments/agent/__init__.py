"""The bench agent, which runs on an instrument's PC and carries what it measures to the server."""

from instruments.agent.bench import run, working

__all__ = ["run", "working"]
