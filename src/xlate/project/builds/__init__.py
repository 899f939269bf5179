"""Read a project's build files without running them."""
