"""The one reader of wide CSV files and of the History panel's download."""
