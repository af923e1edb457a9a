"""One module for each command or group of commands, each exposing a Typer `app`."""
