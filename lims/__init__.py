"""The lab: a Django project with one small app a domain."""
