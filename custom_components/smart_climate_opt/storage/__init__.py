"""What is kept on disk: documents in Home Assistant's stores, the rooms' logs and the bundle."""
