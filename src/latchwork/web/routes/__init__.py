"""The addresses that the server answers. Pages act through the JSON API, as a bot would."""
