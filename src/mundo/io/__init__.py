"""Files in and out: formats, id matching, downloads and the cache."""
