"""Makes a bot's files ready to run: fetches its packages and runs its build, once."""
