"""Which code a build really compiles: the conditions in its build files, and then those in its sources."""
