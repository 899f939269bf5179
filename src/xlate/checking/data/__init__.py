"""The data check: read what the probes wrote, and compare the port's device data with the original's."""
