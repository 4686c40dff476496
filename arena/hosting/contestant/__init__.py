"""Does what contestants ask for their own entry: uploads, versions and sources."""
