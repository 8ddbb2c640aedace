"""Tables, connections, locks, backups and the job queue."""
