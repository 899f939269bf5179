"""`xlate hipify`."""

from xlate.cli.porting import porting_command

command = porting_command("hipify", "hip", "Port a file, a project or a suite to HIP.")
