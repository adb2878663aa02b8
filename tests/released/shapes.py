"""Comparing JSON in the way that a program which reads it would."""


def key_paths(value, above=""):
    """Every key at any depth, as in `sessions.drafts[].file`."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, f"{above}[]")}
    if not isinstance(value, dict):
        return set()
    paths = {f"{above}.{key}".lstrip("."): item for key, item in value.items()}
    return {*paths, *(below for path, item in paths.items() for below in key_paths(item, path))}


def limited_to(value, model):
    """The value without the keys that were added since the model was recorded."""
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: limited_to(item, model[key]) for key, item in value.items() if key in model}
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return list(map(limited_to, value, model))
    return value
