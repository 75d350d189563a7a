import click

from conformance.cli import say


@click.group("caffe")
def command() -> None:
    """Manage the real Caffe."""


@command.command()
def install() -> None:
    """Install conda-forge's Caffe 1.0 into the cache folder (1.6 GB, linux-64; needs micromamba)."""
    from conformance.backends import caffe_install

    say("Setting up Caffe 1.0 ...")
    say(f"Caffe 1.0 is ready: {caffe_install.install()}")
