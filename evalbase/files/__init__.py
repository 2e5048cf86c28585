"""Reading and writing files: text, JSON Lines, tables, journals and downloads."""
