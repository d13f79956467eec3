"""A slow, literal reading of docs/rules.md that shares no code with the engines."""
