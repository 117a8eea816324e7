"""The offline trainer: files in, a bundle and a report out."""
