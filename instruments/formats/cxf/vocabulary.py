"""The schema's words for ours."""

NAMESPACE = "http://colorexchangeformat.com/CxF3-core"
SPHERE_GEOMETRIES = {"SCI": "Specular_Included", "SCE": "Specular_Excluded"}
UV_FILTERS = {"included": "Filter_None", "excluded": "Filter_UVExcluded", "calibrated": "Filter_UVD65"}
