"""Tables as CSV or Parquet files that keep their index, column types and set-up. Start at `files`."""
