"""PostgreSQL's advisory locks: any numbers, as long as every release uses the same."""

MIGRATION_LOCK = 0x6261796573
SERVING_LOCK = MIGRATION_LOCK + 1  # shared by the service's connections
LEASING_LOCK = MIGRATION_LOCK + 2  # held while a worker chooses a job
