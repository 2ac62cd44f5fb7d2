"""This machine's addresses, and which of them the table's phones are likeliest to reach."""

import re
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface
from pathlib import Path

import ifaddr

LINUX_ROUTES = Path("/proc/net/route")

_IN_LINUX_ROUTES = re.compile(r"^\S+\s+0{8}\s+(\w{8})\s+\w+\s+\d+\s+\d+\s+(\d+)\s+0{8}\s", re.MULTILINE)
_IN_NETSTAT = re.compile(r"^ *(?:default|0\.0\.0\.0 +0\.0\.0\.0) +(\d+(?:\.\d+){3}) +(?:[\d.]+ +(\d+))?", re.MULTILINE)
"""A default route's gateway as macOS prints it, or as Windows does, with its metric."""


def addresses() -> list[str]:
    """This machine's addresses. Those on the default gateway's network come first, ahead of any virtual machine's."""
    own = [
        IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    usable = [address for address in own if not address.ip.is_loopback and not address.ip.is_link_local]
    usable.sort(key=lambda address: not str(address).startswith("192.168."))  # with no router, a home network first
    routed = [address for gateway in _gateways() for address in usable if gateway in address.network]
    return list(dict.fromkeys(str(address.ip) for address in (*routed, *usable)))


def _gateways() -> list[IPv4Address]:
    """The gateways of the default routes, the preferred one first. None, if the system will not say."""
    routes: list[tuple[bytes | str, str]] = []
    with suppress(OSError, subprocess.SubprocessError):
        if LINUX_ROUTES.exists():
            found = _IN_LINUX_ROUTES.findall(LINUX_ROUTES.read_text("latin-1"))
            routes = [(int(gateway, 16).to_bytes(4, sys.byteorder), metric) for gateway, metric in found]
        else:
            routes = _IN_NETSTAT.findall(subprocess.check_output(["netstat", "-rn"], encoding="latin-1", timeout=5))
    return [IPv4Address(gateway) for gateway, _ in sorted(routes, key=lambda route: int(route[1] or 0))]
