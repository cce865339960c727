"""Whether a file lies on one of this machine's own disks."""

from pathlib import Path

import psutil

LOCAL = {
    "apfs",
    "btrfs",
    "ext2",
    "ext3",
    "ext4",
    "f2fs",
    "hfs",
    "ntfs",
    "overlay",
    "refs",
    "tmpfs",
    "xfs",
    "zfs",
}


def is_local(path: Path) -> bool:
    """False if in doubt."""
    place = path.resolve()
    around = [each for each in psutil.disk_partitions(all=True) if place.is_relative_to(each.mountpoint)]
    # Of several mounts on one folder, the last hides the others.
    mount = max(reversed(around), key=lambda each: len(each.mountpoint), default=None)
    return bool(mount and mount.fstype.lower() in LOCAL and "remote" not in mount.opts.split(","))
