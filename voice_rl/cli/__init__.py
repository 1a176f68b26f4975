"""The `voice-rl` command, with one file for each subcommand."""

from collections.abc import Iterator, Mapping

# A subcommand's `main` yields each result both as data, for `--json`, and in words.
Results = Iterator[tuple[Mapping[str, object], str]]
