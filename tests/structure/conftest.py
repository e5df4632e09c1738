from tests.readers.conftest import epub, read, read_file

__all__ = ["epub", "read", "read_file"]
