"""`xlate hipify`."""

from xlate.cli.porting import porting_command

command = porting_command("hipify")
