"""A child process that reads books and speaks samples, so that the window never waits."""
