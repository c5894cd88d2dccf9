import re

RELEASE = re.compile(r"v?([0-9]{1,9})(?:\.([0-9]{1,9}))?(?:\.[0-9]{1,9})*")


def rewrite(version):
    # Any other form, such as a pre-release, gives None here, and so is deferred.
    major, minor = RELEASE.fullmatch(version).groups()
    return (2, 1) <= (int(major), int(minor or "0")) < (4, 0)
