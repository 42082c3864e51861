"""Letting phones in: the secret token, and this machine's addresses."""

import ipaddress
import secrets
from pathlib import Path

import ifaddr

from wargym.envs.core.files import read_text, write_atomically

TOKEN_FILE = "lan-token"
_TOKEN_BYTES = 16
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "hyper-v", "tun", "utun")


def token_in(folder: Path) -> str:
    """It is kept, so that phones stay in across a restart. Deleting its file locks them all out."""
    path = folder / TOKEN_FILE
    token = read_text(path).strip() if path.exists() else ""
    if len(token) != 2 * _TOKEN_BYTES or not (token.isascii() and token.isalnum()):
        token = secrets.token_hex(_TOKEN_BYTES)
        write_atomically(path, token)
        path.chmod(0o600)
    return token


def addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be on the home network first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), ipaddress.IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    found.sort(key=lambda entry: (entry[0], not entry[1].is_private))
    return [str(address) for _, address in found if not (address.is_loopback or address.is_link_local)]
