"""What one server takes on. docs/web.md states these."""

BODY_BYTES = 1_000_000
UPLOAD_BYTES = 200_000_000
UPLOADS_KEPT = 50
QUESTIONS_AT_ONCE = 32
LOOKUPS_AT_ONCE = 64  # suggestions, headline figures and the data page
FILES_AT_ONCE = 8  # imports, reports and downloads
APPROVAL_SECONDS = 600
