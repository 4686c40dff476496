"""Keeps the people of a contest: the class list, invitations, passwords and tokens."""
