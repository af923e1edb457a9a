"""A throw-away certificate authority, made with the openssl command."""

from deploy.services import Package, find_program
from deploy.services.programs import run


class Authority:
    """`file` is the authority's certificate. `certificate` and `key` are for 127.0.0.1."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.file, self.certificate, self.key = (
            folder / name for name in ("ca.pem", "cert.pem", "key.pem")
        )
        (folder / "openssl.cnf").write_text(_CONFIG)
        openssl = find_program(Package("openssl", "openssl", "openssl"))
        new = "req -config openssl.cnf -newkey rsa:2048 -nodes"
        for command in (
            f"{new} -x509 -extensions authority -days 2 -subj /CN=tests -keyout ca.key -out ca.pem",
            f"{new} -subj /CN=loopback -keyout key.pem -out request.pem",
            "x509 -req -in request.pem -CA ca.pem -CAkey ca.key -set_serial 1 -days 2 -sha256 "
            "-extfile openssl.cnf -extensions leaf -out cert.pem",
        ):
            run([openssl, *command.split()], cwd=folder)


_CONFIG = """
[req]
distinguished_name = subject
[subject]
[authority]
basicConstraints = critical,CA:TRUE
keyUsage = critical,keyCertSign
subjectKeyIdentifier = hash
[leaf]
subjectAltName = IP:127.0.0.1
authorityKeyIdentifier = keyid
"""
