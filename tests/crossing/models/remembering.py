"""A model never changes, since an edit makes another. So it may keep what it has worked out."""

from functools import wraps


def remembered(method):
    @wraps(method)
    def recall(model, *arguments):
        memory, key = vars(model).setdefault("memory", {}), (method, *arguments)
        if key not in memory:
            memory[key] = method(model, *arguments)
        return memory[key]

    return recall
