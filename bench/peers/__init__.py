"""The other programs that the suites time."""
