"""Django's settings. A lab chooses its data folder and whether to serve over TLS; nothing else varies."""

import os
from pathlib import Path

import django_stubs_ext

from lims import fonts
from lims.folder import Folder

django_stubs_ext.monkeypatch()  # Lets Django's classes take the type arguments that their stubs give them.

FOLDER = Folder.chosen()
TLS_CERTIFICATE = os.environ.get("TENTER_TLS") and Path(os.environ["TENTER_TLS"])
OVER_TLS = bool(TLS_CERTIFICATE)

# A wheel holds templates/ and static/ inside this package; a checkout holds them beside it.
_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATE_FOLDER = _assets / "templates"

DEBUG = False
SECRET_KEY = FOLDER.session_key.read_text() if FOLDER.session_key.exists() else ""
# Over TLS the certificate ties the site to its names. Plain HTTP has only this list against DNS rebinding.
ALLOWED_HOSTS = ["*"] if OVER_TLS else ["localhost", "127.0.0.1", "[::1]"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = OVER_TLS
SESSION_COOKIE_AGE = 12 * 3600
CSRF_FAILURE_VIEW = "lims.pages.errors.expired_form"

INSTALLED_APPS = [
    "lims.desk",
    "lims.bench",
    "lims.reports",
    "lims.review",
    "lims.panels",
    "lims.captures",
    "lims.testing",
    "lims.samples",
    "lims.methods",
    "lims.jobs",
    "lims.equipment",
    "lims.lab",
    "lims.files",
    "lims.pages",
    "lims.receipts",
    "lims.audit",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "django_htmx",
    "django_tables2",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "lims.pages.middleware.guard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "lims.lab.middleware.SignInRequired",  # Before CSRF, which would take in a stranger's upload.
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "lims.lab.middleware.in_the_lab",
    "lims.pages.middleware.RefusalPage",
    "lims.receipts.middleware.once",
]

ROOT_URLCONF = "lims.urls"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": FOLDER.database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES = {
    "default": {
        "BACKEND": "lims.files.storage.SyncedStorage",
        "OPTIONS": {"location": FOLDER.files, "file_permissions_mode": 0o600},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static", *(("fonts", folder) for folder in fonts.folders())]
WHITENOISE_USE_FINDERS = True

MAX_REQUEST_BYTES = 25 * 1024 * 1024
MAX_FILE_BYTES = 2048 * 1024 * 1024
TAKE_LARGE_FILES = ("/inbox/", "/api/v1/captures/", "/api/v1/bench/captures/")
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_FOLDER],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "lims.pages.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "lims.pages.forms.Renderer"

AUTH_USER_MODEL = "lab.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "queue"

TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "lims.pages.formats"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "lims.lab.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["lims.rest.JSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "lims.rest.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "lims.rest.explain",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tenter API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Bearer <token>`. Get one on your account page or at `POST /api/v1/tokens/`. "
        "A write that carries an `Idempotency-Key` header takes effect once, however often it is sent."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/icon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {
        "TestState": "lims.testing.models.State",
        "CaptureState": "lims.captures.models.State",
        "CommandState": "lims.bench.models.State",
        "ValueKind": "lims.methods.values.Kind",
        "EquipmentKind": "lims.equipment.models.Kind",
        "Specular": "lims.equipment.models.Specular",
        "Role": "lims.lab.models.Role",
        "JobState": "lims.jobs.models.State",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
