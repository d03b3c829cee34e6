"""Problems and answers as files."""
