#pragma once

// Device memory that holds 0, step, 2 step and so on.
int *make_ramp(int count, int step);
