"""From runs to a verdict: compare a run, put the port through trials, and judge."""
