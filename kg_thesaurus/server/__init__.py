"""The local Neo4j Community server: its jars, its configuration and its process."""
