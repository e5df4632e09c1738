"""The forms that edit a `Settings`, for one book or as the usual choices."""
