"""The integration's two endpoints in a running Home Assistant."""

import asyncio
import getpass
import json
import os
import re
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address

import aiohttp
from yarl import URL

from smart_climate_engine.archive import MB
from smart_climate_engine.errors import InputError
from smart_climate_engine.site import SITE

from .cli import TOKEN_VARIABLE

_TIMEOUT = aiohttp.ClientTimeout(total=900, connect=15, sock_read=300)
_MAX_REPLY_BYTES = MB
_NOT_ALLOWED = "refused the token; use an administrator's long-lived access token"
_BY_STATUS = {
    401: _NOT_ALLOWED,
    403: _NOT_ALLOWED,
    404: "has no Smart Climate Opt; check the address, and that the integration is set up",
}


@dataclass(frozen=True)
class HomeAssistant:
    url: URL
    token: str = field(repr=False)

    @classmethod
    def at(cls, address: str) -> "HomeAssistant":
        """Any page's address will do. The token comes from the environment or a hidden prompt."""
        return cls(_origin(address), _token())

    def download_export(self) -> bytes:
        return self._request("GET", "export", None, SITE.max_bytes)

    def upload_bundle(self, bundle: bytes) -> None:
        if not _message(self._request("POST", "bundle", bundle, _MAX_REPLY_BYTES)):
            raise InputError(f"{self.url} did not confirm the bundle")

    def _request(self, method: str, endpoint: str, body: bytes | None, limit: int) -> bytes:
        try:
            return asyncio.run(self._exchange(method, endpoint, body, limit))
        except InputError as error:
            problem = str(error)
        except aiohttp.ClientSSLError:
            problem = "has no HTTPS with a trusted certificate; check the scheme and the host name"
        except aiohttp.ClientConnectorError:
            problem = "cannot be reached; check the address and its port"
        except TimeoutError:
            problem = "did not answer in time; try again"
        except (aiohttp.ClientError, OSError):
            problem = "dropped the connection; check http or https, and try again"
        raise InputError(f"{self.url} {problem.replace(self.token, '…')[:400]}")

    async def _exchange(self, method: str, endpoint: str, body: bytes | None, limit: int) -> bytes:
        url = self.url / "api" / "smart_climate_opt" / endpoint
        headers = {"Authorization": f"Bearer {self.token}"}
        async with (
            aiohttp.ClientSession(timeout=_TIMEOUT, headers=headers) as session,
            session.request(method, url, data=body, allow_redirects=False) as response,
        ):
            if response.status == 200:
                return await _read(response, limit)
            if 300 <= response.status < 400:
                raise InputError("redirects, and the token is not sent on; use the final address")
            message = _message(await _read(response, _MAX_REPLY_BYTES)).rstrip(".")
            other = f"answered with status {response.status}" + (message and f": {message}")
            raise InputError(_BY_STATUS.get(response.status, other))


async def _read(response: aiohttp.ClientResponse, limit: int) -> bytes:
    too_much = InputError(f"sends more than the limit of {limit // MB} MB")
    if (response.content_length or 0) > limit:
        raise too_much
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > limit:
            raise too_much
    return bytes(data)


def _message(reply: bytes) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(reply)["message"])
    return ""


def _origin(address: str) -> URL:
    # The address is not repeated in these messages, as it may hold a secret.
    try:
        url = URL(address.strip())
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise ValueError
        url.raw_host.encode("idna")
    except ValueError:
        raise InputError("--url must be an address like http://homeassistant.local:8123") from None
    if url.user or url.password:
        raise InputError(f"--url must not hold a password; put a token in ${TOKEN_VARIABLE}")
    if url.scheme == "http" and _is_on_the_internet(url.raw_host):
        raise InputError(f"http would send the token to {url.host} unencrypted; use https")
    return url.origin()


def _is_on_the_internet(host: str) -> bool:
    try:
        found = socket.getaddrinfo(host, None)
    except OSError:
        raise InputError(f"the host {host} cannot be found; check the address") from None
    # A machine at home may have public IPv6 addresses beside its private one.
    return not host.endswith(".local") and all(ip_address(each[4][0]).is_global for each in found)


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and sys.stdin.isatty():
        with suppress(EOFError):
            token = getpass.getpass("Long-lived access token (not shown): ").strip()
    if not re.fullmatch(r"[!-~]{1,4000}", token):
        raise InputError(
            f"put a long-lived access token in ${TOKEN_VARIABLE}; "
            "an administrator makes one under Profile > Security"
        )
    return token
