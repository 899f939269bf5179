"""Many benchmarks at once: what there is, which to take, where they run, and what became of them before."""
