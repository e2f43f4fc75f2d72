"""One module a subject. Its `run()` checks the answers, times the work and yields tables."""
