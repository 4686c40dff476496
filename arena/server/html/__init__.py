"""Renders pages from the templates, for the site and for a static report."""
