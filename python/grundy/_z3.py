"""Finds the Z3 that was installed with this package, which need not be on the PATH."""

import os
import shutil
import sys
import sysconfig

from grundy import _native

_folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.executable)]
_folders.append(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")))
if _program := shutil.which("z3", path=os.pathsep.join(filter(None, _folders))):
    _native.use_z3_at(_program)
