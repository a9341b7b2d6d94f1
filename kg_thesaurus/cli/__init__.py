"""The kgt command. Only this package prints."""
