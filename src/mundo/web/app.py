"""The web application: its routes, its guard, and errors in plain words."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from mundo.core.errors import InputError
from mundo.web import job_pages, run_pages
from mundo.web.guard import Guard
from mundo.web.jobs import Jobs
from mundo.web.pages import Site, page


def create_app(run: Path | None, *, upload_limit: int, host_names: Iterable[str] = ()) -> FastAPI:
    """Uploads and their results live in a temporary folder for as long as the application does."""
    if run is not None:
        run_pages.loaded(run)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with TemporaryDirectory(prefix="mundo-serve-") as folder:
            app.state.site = Site(run, jobs := Jobs(Path(folder)), upload_limit)
            try:
                yield
            finally:
                jobs.close()

    def home() -> Response:
        return RedirectResponse("/new" if run is None else f"/runs/{run_pages.OPENED}/", 303)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_api_route("/", home)
    app.include_router(job_pages.router)
    app.include_router(run_pages.router)
    app.mount("/static", StaticFiles(packages=[("mundo.web", "static")]))
    for kind in HTTPException, InputError, RequestValidationError:
        app.add_exception_handler(kind, _in_plain_words)
    names = frozenset(name.lower() for name in ("localhost", *host_names))
    app.add_middleware(Guard, host_names=names, upload_limit=upload_limit)
    return app


def _in_plain_words(request: Request, error: Exception) -> Response:
    status, message = 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        message = "; ".join(f"{fault['loc'][-1]}: {fault['msg'].lower()}" for fault in error.errors())
    # A form shows the answer in place, and keeps the files that were chosen.
    return (
        page("error.html", status, message=message) if request.method == "GET" else PlainTextResponse(message, status)
    )
