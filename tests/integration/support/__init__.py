"""Helpers that the integration's tests share."""
