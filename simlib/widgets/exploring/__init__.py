"""The explorer of set-ups and charts."""
