"""Plays a job: opens tables, asks the bots for their moves and charges their faults."""
