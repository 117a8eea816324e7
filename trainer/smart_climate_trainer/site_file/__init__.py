"""A site file: a home described in YAML, with its history in tables."""

from .loading import load_site

__all__ = ["load_site"]
