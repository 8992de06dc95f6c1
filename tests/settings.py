"""A lab's settings, in a scratch folder and with a password hash that is quick."""

import atexit
import os
import shutil
import tempfile

from lims.folder import VARIABLE, Folder

os.environ[VARIABLE] = tempfile.mkdtemp(prefix="tenter-")
atexit.register(shutil.rmtree, os.environ[VARIABLE], ignore_errors=True)
Folder.chosen().prepare()

from lims.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
