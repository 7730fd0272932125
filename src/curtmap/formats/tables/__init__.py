"""CSV and Parquet: one row for each message."""
