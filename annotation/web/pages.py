"""The researcher's pages, which are in `pages/` at the top level."""

HOME = "study"
#: The researcher's pages by group, in the order of the work, as file name and title.
GROUPS = {
    "": {HOME: "Study"},
    "Plan": {"settings": "Settings", "protocol": "Protocol", "scenarios": "Scenarios"},
    "Models": {"batches": "Run the models", "runs": "Read the runs"},
    "Chairs": {
        "chairs": "Your chairs",
        "baseline": "Whose runs count",
        "chair": "What a chair sees",
    },
    "Raters": {
        "rounds": "Rating rounds",
        "raters": "Your raters",
        "rulings": "Settle disputes",
        "rate": "What a rater sees",
    },
    "Judge": {"agreement": "Check the judge", "judge": "Mend the judge"},
    "Findings": {
        "results": "Results",
        "failures": "The words that failed",
        "compare": "Compare two conditions",
    },
    "Data": {"data": "Import and export", "people": "Researchers and withdrawals"},
}
#: The same in a study that checks a judge on imported outputs.
GROUPS_FOR_OUTPUTS = {
    "": GROUPS[""],
    "Outputs": {"outputs": "Bring the outputs", "rubric": "Write the rubric"},
    "Raters": GROUPS["Raters"],
    "Judge": GROUPS["Judge"],
    "Findings": {
        "results": "Results",
        "failures": "The words that failed",
        "runs": "Read the runs",
    },
    "Data": {"settings": "Settings", **GROUPS["Data"]},
}
#: Every page has its address in every study, whether or not the menu shows it.
TITLES = {
    name: title
    for groups in (GROUPS, GROUPS_FOR_OUTPUTS)
    for pages in groups.values()
    for name, title in pages.items()
}
