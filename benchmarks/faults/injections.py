"""The faults. Each strikes before its `yield`, lasts while traffic comes, and ends after it."""

import random
import signal
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import redis
from confluent_kafka import admin

from acrostream.schemas import Entity

from ..stack import Stack, Worker
from .traffic import Traffic


@dataclass
class Scene:
    """What a fault has to work with."""

    stack: Stack
    traffic: Traffic
    draw: random.Random

    def victim(self) -> Worker:
        """Pick a worker."""
        return self.draw.choice(self.stack.workers)


def kill_worker(scene: Scene) -> Generator[None]:
    scene.victim().process.kill()
    yield


def terminate_worker(scene: Scene) -> Generator[None]:
    process = scene.victim().process
    process.terminate()
    yield
    process.wait()


def freeze_worker(scene: Scene) -> Generator[None]:
    """It wakes to find its partitions gone, holding a batch that another has since done."""
    process = scene.victim().process
    process.send_signal(signal.SIGSTOP)
    yield
    scene.traffic.flush()
    scene.stack.wait(lambda: scene.traffic.uncommitted() == 0, "the other worker to take over")
    process.send_signal(signal.SIGCONT)


def worker_joins_and_leaves(scene: Scene) -> Generator[None]:
    visitor = scene.stack.add_worker()
    scene.stack.wait_until_ready()
    yield
    scene.stack.workers.remove(visitor)
    visitor.process.terminate()
    visitor.process.wait()


def model_fails(scene: Scene) -> Generator[None]:
    topics = scene.stack.topics
    poison = {"id": "poison", "name": "Fernhollow", "text": "A text.", "metadata": {"poison": 1}}
    scene.traffic.send(topics.customer_records, poison)
    scene.traffic.send(topics.documents, poison)
    yield


def broker_refuses_a_write(scene: Scene) -> Generator[None]:
    """A compacted topic refuses the dead letter of a record with no key."""
    stack, restarts = scene.stack, scene.stack.restarts
    _set_cleanup_policy(scene, "compact")
    scene.traffic.send(stack.topics.customer_records, b"not JSON")
    yield
    stack.wait(lambda: stack.restarts > restarts, "a worker to end on the refusal")
    _set_cleanup_policy(scene, "delete")


def _set_cleanup_policy(scene: Scene, policy: str) -> None:
    api: Any = admin
    entry = api.ConfigEntry(
        "cleanup.policy", policy, incremental_operation=api.AlterConfigOpType.SET
    )
    topic = api.ConfigResource(
        "topic", scene.stack.topics.dead_letters, incremental_configs=[entry]
    )
    client = api.AdminClient(scene.traffic.config)
    client.incremental_alter_configs([topic])[topic].result()
    scene.stack.wait(
        lambda: client.describe_configs([topic])[topic].result()["cleanup.policy"].value == policy,
        "the topic's new policy",
    )


def restart_broker(scene: Scene) -> Generator[None]:
    scene.stack.kafka.stop()
    yield
    scene.stack.kafka.start()


def kill_broker(scene: Scene) -> Generator[None]:
    scene.stack.kafka.stop(kill=True)
    yield
    scene.stack.kafka.start()


def kill_redis(scene: Scene) -> Generator[None]:
    scene.stack.redis.stop(kill=True)
    yield
    scene.stack.redis.start()


def freeze_redis(scene: Scene) -> Generator[None]:
    process = scene.stack.redis.process
    assert process
    process.suspend()
    yield
    process.resume()


def flush_redis(scene: Scene) -> Generator[None]:
    client: Any = redis.Redis("127.0.0.1", scene.stack.redis.port)
    client.flushall()
    yield
    scene.stack.load_list()


def swap_list(scene: Scene) -> Generator[None]:
    number = scene.draw.randrange(10**6)
    added = Entity(list=scene.stack.entities[0].list, id=f"new-{number}", name="Brumvale Castings")
    scene.stack.load_list([added])
    yield


FAULTS: tuple[Callable[[Scene], Generator[None]], ...] = (
    kill_worker,
    terminate_worker,
    freeze_worker,
    worker_joins_and_leaves,
    model_fails,
    broker_refuses_a_write,
    restart_broker,
    kill_broker,
    kill_redis,
    freeze_redis,
    flush_redis,
    swap_list,
)
