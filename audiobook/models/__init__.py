"""The files of every model: where they lie, how they are downloaded, and how they are checked."""
