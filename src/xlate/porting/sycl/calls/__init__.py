"""The calls that a SYCL kernel cannot make: turned into ones that it can where that is possible, or else reported."""
