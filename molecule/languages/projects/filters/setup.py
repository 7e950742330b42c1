from pybind11.setup_helpers import Pybind11Extension
from setuptools import setup

setup(ext_modules=[Pybind11Extension("filters._native", ["native.cpp"], libraries=["z"])], packages=["filters"])
