"""Taking back what was said ("just kidding"), and forgetting it on request."""

from agent.retraction.requests import Act, Request
from agent.retraction.retractor import Retractor

__all__ = ["Act", "Request", "Retractor"]
