"""Export a study's static website, as a folder or as an archive."""

from pathlib import Path

from annotation.actions.researcher import save_and_log_export
from annotation.reports.site import Site, site
from annotation.reports.site.folder import write_site
from annotation.study import Study


def take_site(
    study: Study,
    by: str,
    folder: Path | None = None,
    scenario: str | None = None,
    measure: str | None = None,
) -> Site:
    """Make the site of the study as it is at one moment, and write it if a folder is given."""
    with study.reading():
        made = site(study, scenario, measure)
    if folder:
        write_site(made.files, folder, study.path)
    save_and_log_export(study, by, "took the site")
    return made
