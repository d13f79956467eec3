"""The editor of Summ herum boards."""
