"""Listen, on loopback unless there are API keys."""

import socket

import uvicorn

from ..schemas.errors import SettingsError
from .app import create_app
from .guards import is_loopback
from .keys import Keys
from .service import Service

_MOST_CONNECTIONS = 1000
_GRACE_SECONDS = 15


def listen(host: str, port: int, keys: Keys) -> socket.socket:
    """Open the port, so that a wrong address is reported before anything loads."""
    if not keys.required and not is_loopback(host):
        raise SettingsError(
            f"listening on {host} needs API keys, since others could then read customers and "
            "dismiss alerts; set ACROSTREAM_API_KEYS_FILE, or leave the host at 127.0.0.1"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_MOST_CONNECTIONS)
    except OSError as error:
        raise SettingsError(
            f"cannot listen on {host}:{port}: {error.strerror}; choose another with --port"
        ) from None
    # Connections inherit this. Without it each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Return the URL that a socket listens on."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def http_server(service: Service) -> uvicorn.Server:
    """Make the server. It keeps no access log, since paths hold customers' ids."""
    config = uvicorn.Config(
        create_app(service),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)
