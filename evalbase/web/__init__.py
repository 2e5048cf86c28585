"""The theme of both commands' HTML reports: one file a page, offline, in which users' text stays text."""
