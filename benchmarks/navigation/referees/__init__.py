"""Programs that ask a real tool what each call resolves to, and print a `Truth` as JSON."""
