"""What is said when the database fails: the cause to the operator, and none of it to visitors."""

import sys


def report_outage(error: BaseException) -> str:
    """Returns the words for the visitor."""
    print(error, file=sys.stderr, flush=True)
    return "The server cannot use its database just now. Try again in a minute."
