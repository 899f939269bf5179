"""The signature of a Debian mirror's release file, with keys that are made here."""

import subprocess
import tempfile

import pytest
from helpers import write, xlate

RELEASE = b"Suite: sid\n"


@pytest.fixture(scope="module")
def gpg():
    """With the keys `old` and `new`. Its home has a short path, since its agent's socket is there."""
    with tempfile.TemporaryDirectory(dir="/tmp") as home:

        def run(*words, text=None):
            return subprocess.run(
                ["gpg", "--homedir", home, "--batch", *words], input=text, capture_output=True, check=True
            ).stdout

        try:
            for name in ("old", "new"):
                run("--passphrase=", "--quick-generate-key", name, "ed25519", "sign")
            yield run
        finally:
            subprocess.run(["gpgconf", "--homedir", home, "--kill", "gpg-agent"], check=True)


# A release file that is accepted fails a step later, since it lists no index.
ACCEPTED = "does not list"
LISTED = b" " + b"0" * 64 + b" 1 main/binary-amd64/Packages.xz\n"


@pytest.mark.parametrize(
    ("signers", "export", "change", "message"),
    [
        (["new"], ["new"], bytes, ACCEPTED),
        (["new"], ["--armor", "new"], bytes, ACCEPTED),
        (["old", "new"], ["old"], bytes, ACCEPTED),
        (["new"], ["new"], lambda text: text + LISTED, ACCEPTED),
        (["new"], ["old"], bytes, "--debian-keyring or in XLATE_DEBIAN_KEYRING"),
        (["new"], ["new"], lambda text: text.replace(b"sid", b"sad"), "was changed after it was signed"),
        (["new"], ["new"], lambda _: RELEASE + LISTED, "is not signed"),
    ],
)
def test_only_signed_text_counts(signers, export, change, message, gpg, tmp_path):
    signed = gpg(*(f"--local-user={name}" for name in signers), "--clearsign", text=RELEASE)
    write(tmp_path, {"debian/dists/sid/InRelease": change(signed), "keys": gpg("--export", *export)})
    options = ["--debian-mirror", (tmp_path / "debian").as_uri(), "--debian-keyring", "keys"]
    done = xlate("toolchain", "install", "ocloc", *options, env={"XLATE_TOOLCHAINS": str(tmp_path)}, cwd=tmp_path)
    assert done.returncode == 3 and message in done.stderr
