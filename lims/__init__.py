"""The lab: a Django project with one small app a domain."""

VERSION = "0.1.0.dev0"
