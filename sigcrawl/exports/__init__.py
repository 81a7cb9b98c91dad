"""Records as files for other programs. Each writer yields its text piece by piece."""

FORMS = {
    "talks": ("csv", "json", "jsonl", "bibtex", "ics", "text"),
    "meetings": ("csv", "json", "jsonl", "ics"),
    "offers": ("csv", "json", "jsonl"),
}
