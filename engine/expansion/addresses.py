"""Which addresses the link follower may fetch. These functions touch no network."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from ...schemas.errors import SettingsError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_ENTRY = re.compile(r"(?:((?:\*\.)?[a-z0-9][a-z0-9._-]*?)\.?|\[([0-9a-f:.]+)\])(?::(\d{1,5}))?")
_INTRANET = tuple(
    map(
        ip_network,
        ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "fc00::/7", "::1/128"),
    )
)
_METADATA_V6 = ip_network("fd00:ec2::/32")
_WRAPS_V4 = tuple(map(ip_network, ("64:ff9b::/96", "::/96")))


@dataclass(frozen=True)
class AddressRule:
    """Hosts by name and port, and then every address that the name resolves to."""

    hosts: tuple[tuple[str, int | None], ...]
    private_addresses: bool = False

    @classmethod
    def parse(cls, entries: Sequence[str], *, private_addresses: bool = False) -> "AddressRule":
        """Read `host`, `host:port` and `*.domain`."""
        hosts: list[tuple[str, int | None]] = []
        for entry in entries:
            found = _ENTRY.fullmatch(entry.strip().lower())
            if not found:
                raise SettingsError(
                    "ACROSTREAM_LINK_HOSTS: write each as host, host:port or *.domain, "
                    "in ASCII and with no scheme or path"
                )
            hosts.append((found[1] or found[2], int(found[3]) if found[3] else None))
        return cls(tuple(hosts), private_addresses)

    def url_refusal(self, url: httpx.URL) -> str | None:
        """Say why a URL may not be fetched, or return None."""
        if url.scheme not in _DEFAULT_PORTS:
            return "its scheme is not http or https"
        if url.userinfo:
            return "it holds a user name or password"
        host, usual = host_of(url), _DEFAULT_PORTS[url.scheme]
        for pattern, port in self.hosts:
            named = host.endswith(pattern[1:]) if pattern.startswith("*.") else host == pattern
            if named and (usual if url.port is None else url.port) == (port or usual):
                return None
        return "its host is not in ACROSTREAM_LINK_HOSTS"

    def address_refusal(self, host: str, address: str) -> str | None:
        """Say why an address that an allowed host resolved to may not be used, or return None."""
        target = _unwrapped(ip_address(address))
        if target.is_global and not (target.is_multicast or target.is_reserved):
            return None
        if target in _METADATA_V6 or not any(target in network for network in _INTRANET):
            return "its address is link-local or reserved"
        # An address that is itself on the list was chosen by the operator, not by a name server.
        if self.private_addresses or (
            host == address and any(host == name for name, _ in self.hosts)
        ):
            return None
        return "its address is private; see ACROSTREAM_LINK_PRIVATE_ADDRESSES"


def host_of(url: httpx.URL) -> str:
    """Return a URL's host as a name server sees it."""
    return url.raw_host.decode("ascii", "replace").lower().removesuffix(".")


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address) or address.is_loopback:
        return address
    if any(address in network for network in _WRAPS_V4):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address
