"""``stepsolve serve [--port P]``."""

import sys
import threading
import webbrowser
from importlib.util import find_spec

import click

from stepsolve.cli.tools import Tool, common_options
from stepsolve.messages import words
from stepsolve.messages.errors import InputError
from stepsolve.model.steps import say
from stepsolve.problems.declaration import guarded


@click.command("serve", cls=Tool)
@click.option("--port", type=click.IntRange(0, 65535), metavar="PORT")
@click.option("--no-browser", is_flag=True)
@common_options("lang", "time_limit")
def command(port: int | None, no_browser: bool, **options: object) -> int:
    if not all(map(find_spec, ("starlette", "uvicorn"))):
        raise InputError("serve.no-extra")
    from stepsolve.web.server import HOST, listen, serve

    with guarded(options) as settled:
        lang, seconds = settled["lang"], settled["time_limit"]
    with listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        click.echo(words(say("serve.running", address=address), lang))
        if sys.stdout.isatty() and not no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        serve(listener, lang if options["lang"] else None, seconds)
    return 0
