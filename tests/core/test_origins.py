import os
import subprocess
import sys

PROGRAM = """
import pathlib, site, sys
from simlib.core.inputs.origins import is_users_module

packages = site.getusersitepackages()
for name, folder in (("installed", packages), ("mine", packages + "-not")):
    pathlib.Path(folder).mkdir(parents=True)
    pathlib.Path(folder, name + ".py").touch()
    sys.path.append(folder)
    __import__(name)
    print(is_users_module(name))
"""


def test_a_package_that_is_installed_for_one_user_is_a_library(tmp_path):
    environment = os.environ | {"PYTHONUSERBASE": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-B", "-c", PROGRAM], env=environment, text=True)
    assert output.split() == ["False", "True"]
