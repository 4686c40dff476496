"""Shows what an organiser's act will change, asks for consent, and logs it with its way back."""
