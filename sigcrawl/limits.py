"""Every limit on input, each set well above what real sites bring."""

PAGE_BYTES = 16 * 1024 * 1024
PDF_PAGES = 200
PDF_CHARACTERS = 500_000
NESTING_DEPTH = 400
TABLE_SPAN = 1_000
TABLE_CELLS = 2_000_000
PROGRAM_LINES = 50_000  # of text, in a page that is read for talks
SEARCH_CHARACTERS = 300  # in one search field
SEARCH_TALKS = 5_000  # that the search page counts and pages through; the commands have no limit
SEARCH_OFFERS = 1_000
WATCH_MATCHES = 100  # that the news lists for one saved search; the rest are counted
SITE_PAGES = 25_000
SITE_SECONDS = 8 * 60 * 60
DOWNLOAD_SECONDS = 60
URL_LENGTH = 2_083
REDIRECTS = 10
BROWSER_STEPS = 500  # presses of "load more", or scrolls, on one page
BROWSER_REQUESTS = 2_000  # that one drawn page may make
WAIT_SECONDS = 300  # the longest Retry-After or Crawl-delay that is waited out
FORMAT_PATTERNS = 100
PATTERN_CHARACTERS = 2_000
CORRECTION_CHARACTERS = 20_000  # in one corrected field
JOB_ATTEMPTS = 3  # at a queued site that fails, before it is held
JOB_DEATHS = 4  # of workers that were running a job, before it is held
