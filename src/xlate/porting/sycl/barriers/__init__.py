"""Make every work-item reach every barrier."""
