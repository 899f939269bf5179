"""The calls that a SYCL kernel cannot make: made direct where the callee is a constant, and reported otherwise."""
