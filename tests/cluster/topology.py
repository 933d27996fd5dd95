"""What compose.yaml describes, as plain processes on loopback."""

import os
import socket
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import yaml

from tests.support.server import HOST_KEY, SECRET, ServerProcess
from tests.support.services import Service, program

ROOT = Path(__file__).parents[2]
DOMAIN = "localhost"
CHOSEN = {
    "TAKUROKU_DOMAIN": DOMAIN,
    "TAKUROKU_SECRET": SECRET,
    "TAKUROKU_HOST_KEY": HOST_KEY,
    "POSTGRES_PASSWORD": "a p@ss/word",
}
"""All that an operator has to put in .env."""


def compose_config(variables):
    """Needs no Docker engine."""
    with NamedTemporaryFile("w") as dotenv:
        dotenv.writelines(f"{name}={value}\n" for name, value in variables.items())
        dotenv.flush()
        command = [program("docker-compose", "docker-compose"), "--env-file", dotenv.name, "config"]
        return subprocess.run(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


def services():
    resolved = compose_config(CHOSEN)
    assert resolved.returncode == 0, resolved.stderr
    return yaml.safe_load(resolved.stdout)["services"]


def node_like(service, folder, database, redis):
    """Only the addresses differ."""
    node = ServerProcess(folder)
    moved = {"TAKUROKU_DATABASE": database, "TAKUROKU_REDIS": redis, "TAKUROKU_PROXY": "127.0.0.1"}
    assert moved.keys() <= service["environment"].keys()
    node.environment |= service["environment"] | moved
    return node


class Proxy(Service):
    """Caddy with deploy/Caddyfile. It signs its own certificate, so it talks to no other host."""

    host_key = HOST_KEY

    def __init__(self, nodes):
        self._program = program("caddy", "caddy")
        super().__init__()
        self.url = f"https://{DOMAIN}:{self.port}"
        self.authority = self.folder / "caddy/pki/authorities/local/root.crt"
        self._variables = {
            "HOME": self.folder,
            "XDG_DATA_HOME": self.folder,
            "XDG_CONFIG_HOME": self.folder,
            "TAKUROKU_DOMAIN": DOMAIN,
            "TAKUROKU_NODES": " ".join(f"127.0.0.1:{node.port}" for node in nodes),
        }
        shipped = (ROOT / "deploy/Caddyfile").read_text()
        assert "\tadmin unix//var/lib/caddy/admin.sock\n\tskip_install_trust\n" in shipped
        shipped = shipped.replace("/var/lib/caddy", str(self.folder))
        local = f"\tlocal_certs\n\tdefault_bind 127.0.0.1\n\thttps_port {self.port}\n"
        # Caddy's own redirect would listen on every address, whatever default_bind says.
        local += "\tauto_https disable_redirects\n"
        (self.folder / "Caddyfile").write_text(shipped.replace("{\n", "{\n" + local, 1))

    def command(self, verb="run"):
        variables = [f"{name}={value}" for name, value in self._variables.items()]
        return ["env", "-i", *variables, self._program, verb, "--config", "Caddyfile", "--adapter", "caddyfile"]

    def reload(self):
        """As Caddy's systemd unit does."""
        return subprocess.run([*self.command("reload"), "--force"], cwd=self.folder, capture_output=True, text=True)

    def answers(self):
        with suppress(OSError):
            trusting = ssl.create_default_context(cafile=self.authority)
            with (
                socket.create_connection(("127.0.0.1", self.port)) as plain,
                trusting.wrap_socket(plain, server_hostname=DOMAIN),
            ):
                return True
        return False

    def output(self):
        return (self.folder / "log").read_text()
