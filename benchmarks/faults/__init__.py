"""Long runs behind docs/guarantees.md: delivery under faults, a backlog, and hostile inputs."""
