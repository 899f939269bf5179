"""`xlate syclify`."""

from xlate.cli.porting import porting_command

command = porting_command("syclify", "sycl", "Port a file, a project or a suite to SYCL.")
