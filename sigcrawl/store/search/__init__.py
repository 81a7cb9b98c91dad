"""The one query layer under the web page, `search`, `export` and `watch`, and the index that it reads."""
