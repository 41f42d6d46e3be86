"""What the business means by its words, and the SQL that follows from it."""
