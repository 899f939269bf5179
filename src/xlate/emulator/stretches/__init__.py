"""Run a kernel with barriers as plain loops: one over the block's threads for each stretch between two barriers.

That is several times faster than a fiber for each thread. It takes a kernel that only computes, and whose barriers
stand in loops and branches that all its threads plainly take alike. include/stretches.h has what the result calls.
"""
