"""What every route shares: the site's state, its templates and its downloads."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from mundo.report.html import templates
from mundo.web.jobs import Job, Jobs


@dataclass(frozen=True)
class Site:
    opened: Path | None
    """The run that the server was started on."""
    jobs: Jobs
    upload_limit: int

    def job(self, name: str) -> Job:
        if name not in self.jobs.by_id:
            raise HTTPException(404, "There is no such job. Jobs last only until the server stops.")
        return self.jobs.by_id[name]


def _site(request: Request) -> Site:
    return request.app.state.site


ThisSite = Annotated[Site, Depends(_site)]


@cache
def _templates() -> Environment:
    return templates().overlay(loader=ChoiceLoader([PackageLoader("mundo.web"), PackageLoader("mundo.report")]))


def page(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(template).render(values), status)


def present(folder: Path, names: tuple[str, ...]) -> dict[str, int]:
    """The size of each of these files that the folder itself holds. A link might lead out of it."""
    paths = (folder / name for name in names)
    return {path.name: path.stat().st_size for path in paths if path.is_file() and not path.is_symlink()}


def download(folder: Path, names: tuple[str, ...], name: str) -> FileResponse:
    if name not in present(folder, names):
        raise HTTPException(404, "There is no such file among the results.")
    return FileResponse(folder / name, filename=name)
