"""Drawing pages in Chromium, for sites with `browser = true`. It needs the `browser` extra."""
