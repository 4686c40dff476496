"""Takes an upload through its build and its trial, and stores it as a version."""
