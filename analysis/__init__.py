"""The science: typed functions on arrays, with no Django, files or devices."""
