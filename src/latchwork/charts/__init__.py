"""Charts fit to publish. Only `files` may be imported without loading matplotlib."""
