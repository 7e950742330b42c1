import cffi

from . import _native


def main():
    ffi = cffi.FFI()
    ffi.cdef("int abs(int);")
    try:
        _native.crc("")
    except ValueError as error:
        print(f"{_native.crc('123456789'):x} {ffi.dlopen(None).abs(-7)} cffi {cffi.__version__}, {error}")
