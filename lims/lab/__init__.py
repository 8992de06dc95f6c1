"""The lab itself and its people: settings, users, roles and API tokens."""
