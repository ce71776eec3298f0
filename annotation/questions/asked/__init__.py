"""One module for each question that a study can ask. A module that is added here is offered."""
