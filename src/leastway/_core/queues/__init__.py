"""Priority queues."""
