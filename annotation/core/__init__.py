"""Base types that every other package uses: the rubric, the Game interface and the errors."""
