"""What each role may do. Pages and routes reach a study only through these desks."""
