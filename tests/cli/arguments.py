def task_arguments(name, options):
    """A task and its options, as they are typed."""
    words = name.split()
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        words += [flag] if value is True else [] if value is False else [flag, str(value)]
    return words
