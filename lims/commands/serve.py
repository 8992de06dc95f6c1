from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from django.core.management import call_command
from filelock import FileLock, Timeout

from lims.certificates import fingerprint
from lims.commands.lab_options import add_folder_options, folder_from
from lims.folder import Folder
from lims.refusals import Refused
from lims.server import web, workers
from lims.server.opening import needs_migrating, start_django


def add_arguments(parser: ArgumentParser) -> None:
    add_folder_options(parser, demo="a lab of simulated work, with a login for each role")
    parser.add_argument(
        "--host", help="serve other machines, over TLS, at this name or address (0.0.0.0 for all)"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument(
        "--certificate", type=Path, metavar="PEM", help="with --host: the lab's own TLS key and certificate"
    )


def run(options: Namespace) -> int:
    if options.certificate and not options.host:
        raise Refused("--certificate goes with --host.")
    folder = folder_from(options)
    listener = web.listen(options.host or "127.0.0.1", options.port)
    folder.prepare()
    try:
        lock = FileLock(folder.path / "serving.lock").acquire(timeout=2)
    except Timeout:
        raise Refused(f"Another Tenter is already serving {folder.path}.") from None

    with lock, listener:
        names = web.names_for(options.host) if options.host else ["127.0.0.1"]
        certificate = options.host and (options.certificate or web.own_certificate(folder, names))
        start_django(folder, certificate)
        if needs_migrating():
            call_command("migrate", verbosity=0)
        _furnish(demo=options.demo)
        workers.start_workers()
        server = web.prepare(certificate)

        port = listener.getsockname()[1]
        own = web.address(web.LOOPBACK.get(options.host, names[0]), port, certificate)
        workers.start_agent(folder.bench, own, certificate)
        _announce(folder, [web.address(name, port, certificate) for name in names], certificate)
        with suppress(KeyboardInterrupt):
            server.run(sockets=[listener])
    return 0


def _furnish(*, demo: bool) -> None:
    from lims.lab.models import Lab
    from lims.methods.services import install_shipped_methods

    lab = Lab.objects.first()
    if demo and lab and not lab.demo:
        raise Refused(
            "This folder holds a real lab, which a demo must not enter. Choose another with --data."
        )
    install_shipped_methods()
    if demo and not lab:
        from lims.demo import build_demo_lab

        print("Simulating a lab's work…", flush=True)
        build_demo_lab()


def _announce(folder: Folder, addresses: list[str], certificate: Path | None) -> None:
    from lims.lab.links import set_up_path
    from lims.lab.models import Lab, User

    lines = [
        f"Tenter is serving {' and '.join(f'{address}/' for address in addresses)}",
        f"Data folder: {folder.path}",
    ]
    if certificate:
        lines.append(f"If a browser warns, check the certificate's SHA-256: {fingerprint(certificate)}")
    if folder.demo_password.exists():
        lines.append(
            f"Demo logins: {', '.join(User.objects.order_by('pk').values_list('username', flat=True))}"
        )
        lines.append(f"Demo password: {folder.demo_password.read_text()}")
    if not Lab.objects.exists():
        lines.append(f"Create the administrator at this one-time link: {addresses[-1]}{set_up_path()}")
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
