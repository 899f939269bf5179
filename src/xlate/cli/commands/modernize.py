"""`xlate modernize`."""

from xlate.cli.porting import porting_command

command = porting_command("modernize", "cuda", "Update old CUDA to what nvcc 13 and clang accept.")
