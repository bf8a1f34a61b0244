"""The web page: static files that read the public REST API, and the few routes it lacks."""

from cronmod_node.web.endpoints import routes

__all__ = ["routes"]
