"""Find out what builds and runs read from outside their scratch copies, and later whether it has changed."""
