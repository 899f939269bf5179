"""What every layer uses: errors, diagnostics, child processes, atomic files and small helpers."""
