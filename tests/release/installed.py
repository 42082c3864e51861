"""The wheel, installed outside the checkout for a user who can write neither there nor in a home folder."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

from tests.process import ROOT
from wargym.envs.core import cache

PACKAGED = ("app", "agents", "configs", "envs", "evaluation", "training", "examples")

# Root heeds a file's permissions, as any user does, once it has given up its capabilities.
ORDINARY = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def install(folder):
    """Build wargym's wheel and the example game's, and install them in `folder`/site, read-only."""
    source, site = folder / "source", folder / "site"
    for name in PACKAGED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "build"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip, alone = [sys.executable, "-m", "pip", "--quiet"], ["--no-deps", "--no-index"]
    build = ["wheel", *alone, "--no-build-isolation", "--wheel-dir", folder, source, source / "examples"]
    subprocess.run([*pip, *build], check=True, capture_output=True)
    place = ["install", *alone, "--no-compile", "--target", site, *folder.glob("*.whl")]
    subprocess.run([*pip, *place], check=True, capture_output=True)
    shutil.rmtree(source)
    for path in (site, *site.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222)
    return site


def link_dependencies(site, extra, folder):
    """Link only what the wheel asks for, so that a library that it forgot is as missing as for a user."""
    folder.mkdir()
    wheel = next(Distribution.discover(name="wargym", path=[str(site)]))
    waiting, seen = [(wheel, extra)], set()
    while waiting:
        owner, extra = waiting.pop()
        for needed in map(Requirement, owner.requires or ()):
            if (needed.marker is None or needed.marker.evaluate({"extra": extra})) and needed not in seen:
                seen.add(needed)
                found = distribution(needed.name)
                waiting += [(found, each) for each in ("", *needed.extras)]
                for top in {line.split(",")[0].split("/")[0] for line in found.read_text("RECORD").split()}:
                    if not os.path.lexists(folder / top):
                        (folder / top).symlink_to(found.locate_file(top))
    return folder


@dataclass(frozen=True)
class User:
    site: Path
    libraries: Path
    desk: Path  # the one folder that they can write in

    def __post_init__(self):
        """With no home, kernels are kept in a temporary folder. Stocking it spares their compiling."""
        kept = self.desk / f"wargym-{os.getuid()}"
        kept.mkdir(parents=True)
        for kernel in cache._folder().glob("*.kernel"):
            (kept / kernel.name).symlink_to(kernel)

    def start(self, *arguments):
        environment = {
            "PATH": os.defpath,
            "HOME": str(self.site / "no-home"),
            "TMPDIR": str(self.desk),
            "PYTHONPATH": os.pathsep.join(map(str, (self.site, self.libraries))),
            "OMP_NUM_THREADS": "1",
        }
        command = [*ORDINARY, sys.executable, "-S", "-u", self.site / "bin/wargym", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.desk, env=environment, **pipes)

    def run(self, *arguments, code=0):
        """The standard output of `wargym`, or its standard error if it is meant to fail."""
        with self.start(*arguments) as process:
            output, errors = process.communicate(timeout=1500)
        assert process.returncode == code, output + errors
        return errors if code == 2 else output
