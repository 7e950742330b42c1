"""Test boards and playbook runs, shared by the tests, the Molecule scenarios and the benchmarks."""
