"""Settings, the Spark session, table declarations, the writer, snapshots and SQL."""
