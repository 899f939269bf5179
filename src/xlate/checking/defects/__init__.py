"""`xlate check`: races and memory errors, found by running a program on the emulator with every access watched."""
