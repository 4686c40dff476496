"""Handles what all pages share: the guard, the visitor, forms and downloads."""
