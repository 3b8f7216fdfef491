"""A real package, so that no installed library's stray `tests` folder can hide this one."""
