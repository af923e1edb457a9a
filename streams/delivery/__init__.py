"""From a batch of Kafka records to acknowledged outcomes and committed offsets."""
