"""What a page says of its meeting: name, number, dates, venue and timetable."""
