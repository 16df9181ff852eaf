"""The server's limits, a visitor's things, caches, queues and the address bar."""
