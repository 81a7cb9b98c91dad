from tests.search.library import library, library_file, library_on_postgres, library_url  # noqa: F401
