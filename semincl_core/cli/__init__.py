"""The `semincl` command."""
