---
# The apps are those of the guide, which the tests read.
emulated:
  hosts:
    vm32:
      crossfleet_lab_packages: [apt, passwd, udev]
