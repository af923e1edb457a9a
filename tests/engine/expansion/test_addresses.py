"""The address rule as a pure function: nothing here opens a socket or looks a name up."""

import httpx
import pytest

from acrostream.engine.expansion.addresses import AddressRule
from acrostream.schemas import SettingsError

RULE = AddressRule.parse(["wiki.example.org", "*.docs.example.org", "Intranet.example:8443"])


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://wiki.example.org/a", True),
        ("http://WIKI.example.org.:80/a", True),
        ("https://a.docs.example.org/", True),
        ("https://intranet.example:8443/", True),
        ("https://intranet.example/", False),
        ("https://wiki.example.org:6379/", False),
        ("https://docs.example.org/", False),
        ("https://evildocs.example.org/", False),
        ("https://wiki.example.org.evil.example/", False),
        ("https://wiki.example.org@evil.example/", False),
        ("https://user:secret@wiki.example.org/", False),
        ("ftp://wiki.example.org/", False),
        ("file:///notes.txt", False),
        ("/relative", False),
    ],
)
def test_urls(url, allowed):
    assert (RULE.url_refusal(httpx.URL(url)) is None) == allowed


@pytest.mark.parametrize(
    ("address", "usually", "on_an_intranet"),
    [
        ("93.184.215.14", True, True),
        ("2606:2800:21f::1", True, True),
        ("10.1.2.3", False, True),
        ("127.0.0.1", False, True),
        ("::1", False, True),
        ("::ffff:192.168.0.1", False, True),
        ("64:ff9b::a00:1", False, True),
        ("169.254.1.1", False, False),
        ("::ffff:169.254.1.1", False, False),
        ("fe80::1", False, False),
        ("fd00:ec2::1", False, False),
        ("100.64.0.1", False, False),
        ("0.0.0.0", False, False),
        ("224.0.0.1", False, False),
    ],
)
def test_addresses(address, usually, on_an_intranet):
    intranet = AddressRule(RULE.hosts, private_addresses=True)
    allowed = [
        rule.address_refusal("wiki.example.org", address) is None for rule in (RULE, intranet)
    ]
    assert allowed == [usually, on_an_intranet]


def test_a_listed_private_address_is_allowed_but_never_a_link_local_one():
    rule = AddressRule.parse(["10.1.2.3", "169.254.1.1"])
    assert rule.address_refusal("10.1.2.3", "10.1.2.3") is None
    assert rule.address_refusal("169.254.1.1", "169.254.1.1")


@pytest.mark.parametrize("entry", ["*", "https://wiki.example.org", "wiki.example.org/path"])
def test_a_malformed_allow_list_is_refused(entry):
    with pytest.raises(SettingsError, match="ACROSTREAM_LINK_HOSTS"):
        AddressRule.parse([entry])
