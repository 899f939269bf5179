"""`hip-amd-cpu`: the code of AMD's own compiler, retargeted to the CPU and run by the emulator's scheduler."""
