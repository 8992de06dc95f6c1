from argparse import ArgumentParser, Namespace

from lims.commands.lab_options import add_folder_options, folder_from
from lims.refusals import Refused
from lims.server.opening import open_existing


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("username")
    add_folder_options(parser)


def run(options: Namespace) -> int:
    open_existing(folder_from(options))
    from lims.lab.links import password_path
    from lims.lab.models import User
    from lims.lab.services import issue_password_code

    user = User.objects.filter(username=User.normalize_username(options.username)).first()
    if user is None:
        raise Refused(f"There is no user {options.username}.")
    path = password_path(issue_password_code(None, user))
    print(f"Add this to the lab's address, and open it within three days: {path}")
    return 0
