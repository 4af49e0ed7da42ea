"""Health checks of the disks that the databases are on."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

import psutil

from glia_workers.core.project.paths import Project
from glia_workers.core.store.sqlite.database import size_of
from glia_workers.tasks.admin.finding import ERROR, OK, WARNING, Finding

LARGE_BYTES = 64 * 2**20  # a WAL or unused space above this size gets a warning
_LOW_BYTES = 50 * 10**6  # so does a disk with less room than this
_PROBE_BYTES = 256 * 1024  # about what one learn writes
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SHARE = "a network share"  # the kind of any that Windows reaches
# WAL needs shared memory and working locks, which these file systems do not give across machines.
_UNSAFE = {"9p", "afpfs", "afs", "ceph", "cifs", "davfs", "drvfs", "glusterfs", "lustre", "nfs"}
_UNSAFE |= {"nfs4", "rclone", "s3fs", "smb3", "smbfs", "sshfs", "vboxsf", "virtiofs", "webdav"}


def wal(project: Project) -> Finding:
    """Check that no write-ahead log has grown too large."""
    paths = (project.store("project"), project.store("global"), project.index, project.queue)
    size, path = max((size_of(path, "-wal"), path) for path in paths)
    if size > LARGE_BYTES:
        fix = "close any program that has kept it open, then run `glia compact`"
        return Finding("WAL", WARNING, f"that of {path} has grown to {size / 1e6:,.0f} MB; {fix}")
    return Finding("WAL", OK, f"the largest is {size / 1e6:.1f} MB")


def file_systems(project: Project) -> Finding:
    """Check that the databases are on file systems where SQLite's WAL is safe."""
    mounts, kinds = _mounts(), []
    for folder, move in ((project.state, "the project"), (project.home, "GLIA_HOME")):
        kind = next((mounts[p] for p in (folder, *folder.parents) if p in mounts), "unknown")
        kind = _SHARE if folder.drive.startswith("\\\\") else kind  # as in \\server\share or \\wsl$
        kinds.append(kind)
        if kind == _SHARE or kind.lower().removeprefix("fuse.") in _UNSAFE:
            problem = f"{folder} is on {kind}, where WAL is unsafe"
            advice = f"run `glia backup` and move {move} to a local disk"
            return Finding("file system", WARNING, f"{problem}; {advice}")
    return Finding("file system", OK, ", ".join(dict.fromkeys(kinds)))


def _mounts() -> dict[Path, str]:
    """Return the kind of file system at each mount point, as far as the system will say."""
    try:
        parts = psutil.disk_partitions(all=True)
    except OSError:
        return {}
    # Windows gives a mapped drive the kind of the server's own disk.
    return {
        Path(p.mountpoint): _SHARE if "remote" in p.opts.split(",") else p.fstype for p in parts
    }


def space(project: Project) -> Finding:
    """Check that there is room to write facts and backups.

    Free bytes say nothing of a quota or of inodes, so a nameless file is written as well.
    """
    free = {}
    for wanted in (project.state, project.store("project").parent, project.home):
        folder = next(path for path in (wanted, *wanted.parents) if path.exists())
        try:
            with tempfile.TemporaryFile(dir=folder) as probe:
                probe.write(os.urandom(_PROBE_BYTES))
                probe.flush()
        except OSError as error:
            if error.errno in _NO_ROOM:
                problem = f"the disk of {folder} is full ({error.strerror})"
                return Finding("disk", ERROR, f"{problem}, so writes fail; free some space")
            return Finding("disk", WARNING, f"cannot write to {folder}: {error.strerror}")
        free[folder] = shutil.disk_usage(folder).free
    folder = min(free, key=free.__getitem__)
    said = f"{free[folder] / 1e6:,.0f} MB are free"
    if free[folder] < _LOW_BYTES:
        return Finding("disk", WARNING, f"only {said} for {folder}; free some space")
    return Finding("disk", OK, said)
